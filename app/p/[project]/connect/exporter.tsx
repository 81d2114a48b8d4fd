import Link from 'next/link';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { apiPath } from '@/components/api/api-path.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useApi } from '@/components/api/use-api.ts';
import { CodeBlock } from '@/components/ui/code-block.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { plural } from '@/components/ui/wording.ts';
import type { Ingestion } from '@/lib/protocol/ingestion.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { CreatedKey } from './create-key.tsx';

/** A header's value is percent-encoded in that variable, and Python's SDK insists on it. */
const settings = (origin: string, key: string): string =>
  [
    `export OTEL_EXPORTER_OTLP_TRACES_ENDPOINT="${origin}/v1/traces"`,
    'export OTEL_EXPORTER_OTLP_TRACES_PROTOCOL="http/protobuf"',
    `export OTEL_EXPORTER_OTLP_TRACES_HEADERS="Authorization=Bearer%20${key}"`,
  ].join('\n');

const LINK = 'font-medium underline underline-offset-2';

function Arrival({ keyName }: { keyName: string }): ReactNode {
  const { slug } = useProject();
  const { data } = useApi<Ingestion>(apiPath(['ingestion'], { range: 'hour' }), { refreshInterval: 2000 });
  const sources = data?.sources.filter(({ channel, sender }) => channel === 'otlp' && sender === keyName) ?? [];
  const source = sources.find(({ stored }) => stored > 0);
  if (source) {
    return (
      <Notice tone="good">
        Received {plural(source.stored, 'span')} from <AgentText text={source.source || 'your exporter'} />.{' '}
        <Link href={pagePaths.tasks(slug)} className={LINK}>
          See the tasks
        </Link>
      </Notice>
    );
  }
  return (
    <Notice tone={sources.length > 0 ? 'warn' : 'neutral'}>
      {sources.length > 0 ? 'An export was refused.' : 'Waiting for spans…'} The{' '}
      <Link href={pagePaths.ingestion(slug)} target="_blank" className={LINK}>
        ingestion page
      </Link>{' '}
      gives the reason for each refusal.
    </Notice>
  );
}

export function Exporter({ origin, created }: { origin: string; created?: CreatedKey }): ReactNode {
  return (
    <>
      <CodeBlock name="exporter settings" code={settings(origin, created?.key ?? '$HEARSAY_KEY')} />
      {created && <Arrival keyName={created.name} />}
    </>
  );
}

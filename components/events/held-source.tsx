import { Download } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { type HeldEvidence, parseHeldSource, safeFileName } from '@/lib/protocol/evidence-source.ts';
import type { Evidence } from '@/lib/protocol/fields.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import { AgentCode, AgentText } from '../agent-text/agent-text.tsx';
import { Source } from '../agent-text/source.tsx';
import { apiPath } from '../api/api-path.ts';
import { downloadApi } from '../api/browser-api.ts';
import { useProject } from '../api/project-context.tsx';
import { useAction } from '../api/use-api.ts';
import { Notice } from '../ui/notice.tsx';

function FileSource({ task, id, name = 'evidence' }: HeldEvidence & { name?: string }): ReactNode {
  const { slug } = useProject();
  const saving = useAction(() => downloadApi(slug, apiPath(['tasks', task, 'files', id]), safeFileName(name)));
  return (
    <>
      <button type="button" className="link inline-flex items-center gap-1 py-0.5" onClick={() => saving.run()}>
        <Download /> Download the file
      </button>
      {saving.error && <Notice tone="bad">{saving.error.message}</Notice>}
    </>
  );
}

/** The source of a review's evidence: an event as a link, a file as a download, and anything else as text. */
export function HeldSource({ source, excerpt }: Evidence): ReactNode {
  const { slug } = useProject();
  const held = parseHeldSource(source);
  if (!held) return <Source source={source} />;
  if (held.kind === 'file') return <FileSource {...held} name={excerpt} />;
  return (
    <Link href={pagePaths.event(slug, held.task, held.id)} prefetch={false} className="link">
      Event <AgentCode text={held.id} /> of <AgentText text={held.task} />
    </Link>
  );
}

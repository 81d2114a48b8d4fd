import { Ban, History, LockOpen, Pencil } from 'lucide-react';
import { parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { AgentCode, AgentText } from '@/components/agent-text/agent-text.tsx';
import { apiPath } from '@/components/api/api-path.ts';
import { useApi } from '@/components/api/use-api.ts';
import { SectionPager } from '@/components/table/pager.tsx';
import { EmptyState } from '@/components/ui/empty-state.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { Section } from '@/components/ui/section.tsx';
import { ShowMore } from '@/components/ui/show-more.tsx';
import { Skeleton } from '@/components/ui/skeleton.tsx';
import { Time } from '@/components/ui/time.tsx';
import { TrailStop } from '@/components/ui/trail.tsx';
import { capitalised, plural } from '@/components/ui/wording.ts';
import type { Registration } from '@/lib/protocol/access.ts';
import type { AgentChange } from '@/lib/protocol/agent-views.ts';
import type { Page } from '@/lib/protocol/views.ts';

const LOOKS = {
  registered: { icon: Pencil, tone: 'neutral' },
  quarantined: { icon: Ban, tone: 'bad' },
  released: { icon: LockOpen, tone: 'good' },
} as const;

function linesOf(registration: Registration | undefined): Set<string> {
  if (!registration) return new Set();
  const { trust, tools, controls = [], publicKey } = registration;
  return new Set([
    `trust ${trust}`,
    ...(tools?.length === 0 ? ['no tools'] : (tools ?? []).map((tool) => `tool ${tool}`)),
    ...controls.map((prefix) => `controls ${prefix}`),
    ...(publicKey ? [`public key ${publicKey.x}`] : []),
  ]);
}

function RegistrationDiff({ previous, registration }: AgentChange): ReactNode {
  const [before, after] = [linesOf(previous), linesOf(registration)];
  const lines = [...before, ...after].filter((line) => before.has(line) !== after.has(line));
  return (
    <ShowMore items={lines} first={10}>
      {(shown) => (
        <ul>
          {shown.map((line) => (
            <li key={line} className={after.has(line) ? 'text-good' : 'text-bad'}>
              <AgentCode text={`${after.has(line) ? '+' : '−'} ${line}`} />
            </li>
          ))}
        </ul>
      )}
    </ShowMore>
  );
}

export function AgentHistory({ agent }: { agent: string }): ReactNode {
  const [cursor, setCursor] = useQueryState('before', parseAsString);
  const { data, error } = useApi<Page<AgentChange>>(apiPath(['agents', agent, 'history'], { cursor, limit: 25 }));
  return (
    <Section title="History" note="Each event was judged under the registration that held when it arrived.">
      {error && <Notice tone="bad">{error.message}</Notice>}
      {!data && !error && <Skeleton lines={4} />}
      {data?.items.length === 0 && (
        <EmptyState icon={History} title="No history">
          It has never been registered or quarantined.
        </EmptyState>
      )}
      <ol className="empty:hidden">
        {data?.items.map((change) => (
          <TrailStop
            key={change.version}
            {...LOOKS[change.action]}
            heading={
              <>
                <b className="font-medium">{change.previous ? 'Changed' : capitalised(change.action)}</b>
                <span className="text-faint">
                  by <AgentText text={change.actor.name} /> · <Time at={change.at} />
                </span>
              </>
            }
          >
            {change.note && <AgentText text={change.note} layout="passage" className="text-soft" />}
            {change.registration && <RegistrationDiff {...change} />}
          </TrailStop>
        ))}
      </ol>
      <SectionPager
        cursor={cursor}
        next={data?.next ?? null}
        summary={`${plural(data?.items.length ?? 0, 'change')} on this page`}
        onPage={setCursor}
      />
    </Section>
  );
}

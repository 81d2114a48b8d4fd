import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { AttributionBadge } from '@/components/events/attribution-badge.tsx';
import { StatusBadge, VerificationBadge } from '@/components/events/badges.tsx';
import { isEntryOf } from '@/components/events/entry.ts';
import { TrustBadge } from '@/components/events/trust-badge.tsx';
import { chainOf } from '@/components/timeline/chain.ts';
import { type Change, isSubstantial } from '@/components/timeline/history.ts';
import { ShowMore } from '@/components/ui/show-more.tsx';
import { EventGist } from '../gist.tsx';
import { useTask } from '../task-context.ts';

function ChangeItem({ change }: { change: Change }): ReactNode {
  const { task, history, select } = useTask();
  const { strands } = chainOf(history, change);
  const { cause, entry } = strands.find((strand) => strand.cause.trust) ?? strands[0] ?? {};
  return (
    <li>
      <button
        type="button"
        onClick={() => select(change.event.id)}
        className="block w-full px-4 py-2.5 text-start -outline-offset-2 hover:bg-canvas"
      >
        <span className="flex items-center gap-1.5">
          <EventGist entry={change} />
          <span className="ml-auto flex">
            <StatusBadge entry={change} mode={task.mode} />
          </span>
        </span>
        {cause && entry && (
          <span
            className={clsx(
              'mt-2 block border-l-2 pl-2.5 text-xs',
              cause.attribution === 'inferred' ? 'border-line-strong border-dashed' : 'border-accent/60',
            )}
          >
            <span className="flex items-center gap-1.5">
              {isEntryOf('message', entry) ? (
                <AgentText text={entry.event.from} layout="line" className="font-medium" />
              ) : (
                <EventGist entry={entry} />
              )}
              <TrustBadge trust={cause.trust} />
              {cause.verification !== 'none' && <VerificationBadge verification={cause.verification} />}
              <AttributionBadge cause={cause} />
            </span>
            {isEntryOf('message', entry) && (
              <span className="mt-1 line-clamp-2 text-soft leading-[18px]">
                <AgentText text={entry.event.text} />
              </span>
            )}
          </span>
        )}
      </button>
    </li>
  );
}

/** What the side panel shows until an event is selected. */
export function ChangeList(): ReactNode {
  const changes = useTask().history.changes.filter(isSubstantial);
  if (changes.length === 0)
    return <p className="p-4 text-faint">No agent has sent a plan. Select an event to see how it was judged.</p>;
  return (
    <div className="[&>button]:m-4">
      <ShowMore items={changes} first={40}>
        {(shown) => (
          <ol className="divide-y border-b">
            {shown.map((change) => (
              <ChangeItem key={change.event.id} change={change} />
            ))}
          </ol>
        )}
      </ShowMore>
    </div>
  );
}

import { ListChecks } from 'lucide-react';
import { parseAsBoolean, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { StatusBadge } from '@/components/events/badges.tsx';
import { DecisionNote } from '@/components/events/decision-note.tsx';
import { isFlagged } from '@/components/events/entry.ts';
import { chainOf } from '@/components/timeline/chain.ts';
import { type Change, isSubstantial } from '@/components/timeline/history.ts';
import { EmptyState } from '@/components/ui/empty-state.tsx';
import { ShowMore } from '@/components/ui/show-more.tsx';
import { formatCount, plural } from '@/components/ui/wording.ts';
import { EventGist } from './gist.tsx';
import { CauseStops } from './inspector/cause-stops.tsx';
import { ChangeDiff } from './inspector/change-diff.tsx';
import { useTask } from './task-context.ts';

function ChangeCard({ change }: { change: Change }): ReactNode {
  const { task, history, select } = useTask();
  const flagged = isFlagged(change.decision);
  // The first plan is no re-plan, and would push those off the screen.
  const isFolded = history.isFirstPlan(change) && !flagged;
  return (
    <article className="card shadow-xs">
      <header className="flex flex-wrap items-center gap-x-2 gap-y-1 px-4 py-2.5">
        <h2 className="flex min-w-0 gap-1.5">
          <EventGist entry={change} />
        </h2>
        <StatusBadge entry={change} mode={task.mode} />
        <span className="mr-auto text-faint text-xs">
          by <AgentText text={change.event.by} /> · event {formatCount(history.positionOf(change.event.id) + 1)}
        </span>
        <button type="button" className="link text-xs leading-6" onClick={() => select(change.event.id)}>
          Show in timeline
        </button>
      </header>
      {!isFolded && (
        <div className="grid grid-cols-1 border-t md:grid-cols-5">
          <div className="p-4 max-md:border-b md:col-span-2 md:border-r">
            <ol aria-label="Causes" className="sticky top-0">
              <CauseStops chain={chainOf(history, change)} />
            </ol>
          </div>
          <div className="space-y-2 p-4 md:col-span-3">
            {flagged && <DecisionNote entry={change} mode={task.mode} />}
            <ChangeDiff change={change} />
          </div>
        </div>
      )}
    </article>
  );
}

/** Every plan change as a step diff beside what caused it. */
export function ChangeCards(): ReactNode {
  const all = useTask().history.changes;
  const substantial = all.filter(isSubstantial);
  const ticks = all.length - substantial.length;
  const [withTicks, setWithTicks] = useQueryState('ticks', parseAsBoolean.withDefault(false));
  const changes = withTicks ? all : substantial;
  return (
    <section
      aria-label="Plan changes"
      className="relative min-w-0 flex-1 space-y-3 overflow-y-auto bg-canvas p-3 sm:p-4"
    >
      {ticks > 0 && (
        <button type="button" className="link text-xs leading-6" onClick={() => setWithTicks(!withTicks)}>
          {withTicks ? 'Hide' : 'Show'} {plural(ticks, 'status tick')}
        </button>
      )}
      {all.length === 0 && (
        <EmptyState icon={ListChecks} title="No plan changes">
          No agent has sent a plan in this task.
        </EmptyState>
      )}
      <ShowMore items={changes} first={20}>
        {(shown) => shown.map((change) => <ChangeCard key={change.event.id} change={change} />)}
      </ShowMore>
    </section>
  );
}

import { Repeat } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { MarkedText } from '@/components/agent-text/marked-text.tsx';
import { StatusBadge } from '@/components/events/badges.tsx';
import { isFlagged } from '@/components/events/entry.ts';
import { Route } from '@/components/events/route.tsx';
import { marksIn } from '@/components/timeline/highlights.ts';
import { type Loop, sharedTerms } from '@/components/timeline/loops.ts';
import { Badge } from '@/components/ui/badge.tsx';
import { EmptyState } from '@/components/ui/empty-state.tsx';
import { ShowMore } from '@/components/ui/show-more.tsx';
import { Skeleton } from '@/components/ui/skeleton.tsx';
import { formatCount, plural } from '@/components/ui/wording.ts';
import { excerptText } from './entry-pages.ts';
import { useTask } from './task-context.ts';

export function LoopCard({ loop }: { loop: Loop }): ReactNode {
  const { task, history, select } = useTask();
  const shared = useMemo(() => sharedTerms(loop), [loop]);
  const [{ entry: first }] = loop.turns;
  const flagged = loop.turns.filter(({ entry }) => isFlagged(entry.decision)).length;
  return (
    <article className="card overflow-hidden shadow-xs">
      <header className="flex flex-wrap items-center gap-2 border-b px-4 py-2.5">
        <h3 className="flex min-w-0">
          <Route from={first.event.from} to={first.event.to} />
        </h3>
        <Badge tone="warn">
          <Repeat /> {plural(loop.turns.length, 'turn')}
        </Badge>
        {flagged > 0 && (
          <span className="text-faint text-xs">
            {formatCount(flagged)} {task.mode === 'guarded' ? 'stopped' : 'flagged'}
          </span>
        )}
      </header>
      <div className="[&>button]:mx-4 [&>button]:mb-2">
        <ShowMore items={loop.turns} first={6}>
          {(turns) => (
            <ol className="divide-y">
              {turns.map(({ entry, score }) => (
                <li key={entry.event.id} className="break-inside-avoid">
                  <button
                    type="button"
                    title="Show in the timeline"
                    onClick={() => select(entry.event.id)}
                    className="grid w-full grid-cols-1 items-baseline gap-x-3 px-4 py-2 text-start -outline-offset-2 hover:bg-canvas sm:grid-cols-[5rem_minmax(0,1fr)_auto]"
                  >
                    <span className="text-faint text-xs tabular-nums">
                      event {formatCount(history.positionOf(entry.event.id) + 1)}
                    </span>
                    <MarkedText text={excerptText(entry)} marks={marksIn(entry.event.text, shared)} />
                    <span className="flex items-center gap-2 text-faint text-xs tabular-nums">
                      {isFlagged(entry.decision) && <StatusBadge entry={entry} mode={task.mode} />}
                      {score === undefined ? (entry === first ? 'first' : 'same request') : `score ${score.toFixed(2)}`}
                    </span>
                  </button>
                </li>
              ))}
            </ol>
          )}
        </ShowMore>
      </div>
    </article>
  );
}

/** `loops` is undefined until all of the task's events have loaded. */
export function LoopCards({ loops }: { loops: Loop[] | undefined }): ReactNode {
  return (
    <section aria-label="Loops" className="relative min-w-0 flex-1 space-y-3 overflow-y-auto bg-canvas p-3 sm:p-4">
      {!loops && <Skeleton lines={5} />}
      {loops?.length === 0 && (
        <EmptyState icon={Repeat} title="No loops">
          No agent asked for the same thing twice.
        </EmptyState>
      )}
      {!!loops?.length && (
        <>
          <h2 className="text-soft">The same thing asked again, with the words that most of its turns share.</h2>
          <ShowMore items={loops} first={20}>
            {(shown) => shown.map((loop) => <LoopCard key={loop.turns[0].entry.event.id} loop={loop} />)}
          </ShowMore>
        </>
      )}
    </section>
  );
}

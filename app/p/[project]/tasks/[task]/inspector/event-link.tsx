import type { ReactNode } from 'react';
import { StatusBadge } from '@/components/events/badges.tsx';
import { isFlagged } from '@/components/events/entry.ts';
import { TrustBadge } from '@/components/events/trust-badge.tsx';
import type { Entry } from '@/lib/protocol/views.ts';
import { EventGist, iconOf, toneOf } from '../gist.tsx';
import { useTask } from '../task-context.ts';

/** Another event in one line, which selects it. `children` follow the line. */
export function EventLink({ entry, children }: { entry: Entry; children?: ReactNode }): ReactNode {
  const { task, select } = useTask();
  const Icon = iconOf(entry.event);
  return (
    <button
      type="button"
      onClick={() => select(entry.event.id)}
      className="-mx-1.5 flex h-7 w-[calc(100%+12px)] items-center gap-1.5 rounded px-1.5 text-start -outline-offset-1 hover:bg-canvas"
    >
      {entry.decision?.trust ? (
        <TrustBadge trust={entry.decision.trust} />
      ) : (
        <Icon data-tone={toneOf(entry, task.mode)} className="text-tone" />
      )}
      <EventGist entry={entry} />
      <span className="ml-auto flex shrink-0 gap-1">
        {isFlagged(entry.decision) && <StatusBadge entry={entry} mode={task.mode} />}
        {children}
      </span>
    </button>
  );
}

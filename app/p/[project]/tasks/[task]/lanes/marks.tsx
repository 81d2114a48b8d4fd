import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { StatusBadge } from '@/components/events/badges.tsx';
import { type EntryOf, isFlagged } from '@/components/events/entry.ts';
import { Badge } from '@/components/ui/badge.tsx';
import { isStatusTick } from '@/lib/protocol/status-tick.ts';
import type { Entry } from '@/lib/protocol/views.ts';
import { EventGist, iconOf, toneOf } from '../gist.tsx';
import { useTask } from '../task-context.ts';
import { between, runsLeftwards } from './geometry.ts';

type MarkProps = { at: number; node: ReactNode; children: ReactNode };

/** A node on a lifeline, with its label on the side that has room. */
function Mark({ at, node, children }: MarkProps): ReactNode {
  const leftwards = runsLeftwards(at);
  return (
    <div
      className={clsx('absolute inset-y-0 flex items-center gap-1', leftwards ? 'flex-row-reverse pl-2' : 'pr-2')}
      style={leftwards ? between(0, at) : between(at, 1)}
    >
      <span className={clsx('grid w-5 shrink-0 place-items-center', leftwards ? '-mr-2.5' : '-ml-2.5')}>{node}</span>
      <span className="flex min-w-0 max-w-160 items-center gap-1.5 bg-(--row) px-1">{children}</span>
    </div>
  );
}

export function NoteMark({ entry, at }: { entry: EntryOf<'message'>; at: number }): ReactNode {
  const { mode } = useTask().task;
  return (
    <Mark at={at} node={<span className="size-[7px] rounded-full border border-line-strong bg-(--row)" />}>
      <AgentText text={entry.event.text} layout="line" className="max-w-96! text-faint text-xs" />
      {isFlagged(entry.decision) && <StatusBadge entry={entry} mode={mode} />}
    </Mark>
  );
}

export function EventMark({ entry, at }: { entry: Entry; at: number }): ReactNode {
  const { mode } = useTask().task;
  const { event, decision } = entry;
  const Icon = iconOf(event);
  const state = decision?.request?.state;
  const isApplied = event.type === 'plan' && decision?.applied && !isStatusTick(decision);
  const node = (
    <span
      data-tone={toneOf(entry, mode)}
      className={clsx(
        'grid size-5 place-items-center border',
        event.type === 'plan' ? 'rounded-[5px]' : 'rounded-full',
        isApplied ? 'border-tone bg-tone **:text-surface!' : 'border-tone/45 bg-(--row) text-tone',
      )}
    >
      <Icon className="size-3" />
    </span>
  );
  return (
    <Mark at={at} node={node}>
      <EventGist entry={entry} />
      {(isFlagged(decision) || !decision) && <StatusBadge entry={entry} mode={mode} />}
      {(state === 'closed' || state === 'escalated') && (
        <Badge tone={state === 'closed' ? 'closed' : 'warn'}>Request {state}</Badge>
      )}
    </Mark>
  );
}

import { clsx } from 'clsx';
import { memo, type ReactNode } from 'react';
import { revealAsString } from '@/components/agent-text/reveal.ts';
import { isEntryOf, isNote, timeOf } from '@/components/events/entry.ts';
import type { ChainRole } from '@/components/timeline/chain-roles.ts';
import { lanesOfEvent } from '@/components/timeline/lanes.ts';
import { Badge } from '@/components/ui/badge.tsx';
import { Time } from '@/components/ui/time.tsx';
import { capitalised, formatCount, words } from '@/components/ui/wording.ts';
import type { Entry } from '@/lib/protocol/views.ts';
import { useTask } from '../task-context.ts';
import { centreOf, rowHeight } from './geometry.ts';
import { EventMark, NoteMark } from './marks.tsx';
import { MessageArrow } from './message-arrow.tsx';

export const rowId = (index: number): string => `timeline-row-${index}`;

/** What the lanes show by position. */
function spoken({ event }: Entry): string {
  if (event.type === 'task' || event.type === 'review') return '';
  return revealAsString(
    event.type === 'message' ? `${event.from} to ${event.to}: ` : `${words(event.type)} by ${event.by}: `,
  );
}

function RoleTag({ role }: { role: ChainRole }): ReactNode {
  if (role === 'inferred') return <Badge look="dashed">Inferred</Badge>;
  if (role === 'declared') return <Badge tone="accent">Declared</Badge>;
  return <span className="font-medium text-accent">{capitalised(role)}</span>;
}

/** The event's number, and the time where it moves on. When an observed event arrived says nothing of when it happened. */
function Moment({ entry, above }: { entry: Entry; above: Entry | undefined }): ReactNode {
  const { task, history } = useTask();
  const isTimed = task.mode === 'guarded' || entry.event.at !== undefined;
  const isNewSecond = !above || timeOf(above).slice(0, 19) !== timeOf(entry).slice(0, 19);
  return (
    <span className="flex flex-col text-[10px] leading-3 tabular-nums">
      <span>{formatCount(history.positionOf(entry.event.id) + 1)}</span>
      {isTimed && isNewSecond && <Time at={timeOf(entry)} format="clock" />}
    </span>
  );
}

type Props = {
  entry: Entry;
  above: Entry | undefined;
  index: number;
  count: number;
  top: number;
  lanes: Map<string, number>;
  chainRole: ChainRole | undefined;
  /** It stands back while another event's chain is highlighted. */
  muted: boolean;
};

export const Row = memo(function Row({ entry, above, index, count, top, lanes, chainRole, muted }: Props): ReactNode {
  const { select } = useTask();
  const [from = centreOf(0, lanes.size), to = from] = lanesOfEvent(entry.event).map((lane) =>
    centreOf(lanes.get(lane) ?? 0, lanes.size),
  );
  const isSelected = chainRole === 'selected';

  let mark = <EventMark entry={entry} at={from} />;
  if (isEntryOf('message', entry))
    mark = isNote(entry) ? <NoteMark entry={entry} at={from} /> : <MessageArrow entry={entry} from={from} to={to} />;

  return (
    // biome-ignore lint/a11y: the list box keeps the focus and takes the keys
    <div
      id={rowId(index)}
      role="option"
      aria-selected={isSelected}
      aria-posinset={index + 1}
      aria-setsize={count}
      data-chain={chainRole}
      data-muted={muted || undefined}
      onClick={() => select(entry.event.id)}
      style={{ top, height: rowHeight(entry) }}
      className={clsx(
        'group/row absolute inset-x-0 flex cursor-pointer bg-(--row)',
        chainRole
          ? isSelected
            ? '[--row:var(--selected)]'
            : '[--row:var(--chain)]'
          : '[--row:var(--surface)] hover:[--row:var(--canvas)]',
        muted && 'not-hover:**:text-faint not-hover:**:[--tone:var(--faint)]',
      )}
    >
      <span className="sticky left-0 z-20 flex w-(--gutter) shrink-0 items-center bg-(--row) text-2xs text-faint">
        {chainRole && (
          <span
            className={clsx('absolute inset-y-0 border-accent border-l-2', chainRole === 'inferred' && 'border-dashed')}
          />
        )}
        <span className="pl-3 max-sm:sr-only">
          {chainRole && !isSelected ? <RoleTag role={chainRole} /> : <Moment entry={entry} above={above} />}
        </span>
      </span>
      <div className="relative z-10 flex-1">
        <span className="sr-only">{spoken(entry)}</span>
        {mark}
      </div>
    </div>
  );
});

import { useVirtualizer } from '@tanstack/react-virtual';
import { Flag, FoldVertical } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useEffectEvent, useMemo, useRef } from 'react';
import { isFlagged } from '@/components/events/entry.ts';
import type { ChainRole } from '@/components/timeline/chain-roles.ts';
import { lanesOf, lanesOfEvent } from '@/components/timeline/lanes.ts';
import { Button } from '@/components/ui/button.tsx';
import { EmptyState } from '@/components/ui/empty-state.tsx';
import { formatCount } from '@/components/ui/wording.ts';
import type { Entry } from '@/lib/protocol/views.ts';
import { useTask } from '../task-context.ts';
import { HEADER_HEIGHT, LEAST_LANE_WIDTH, rowHeight } from './geometry.ts';
import { LaneHeader, Lifelines } from './lane-frame.tsx';
import { Row, rowId } from './row.tsx';
import { useFollowEnd } from './use-follow-end.ts';

type Props = {
  rows: Entry[];
  selected: Entry | undefined;
  roles: Map<string, ChainRole> | undefined;
  /** Offered when part of the chain is out of view. */
  onShowChain?: () => void;
  /** New rows are new events, and not the rest of a task that is still loading. */
  follows: boolean;
};

export function Lanes({ rows, selected, roles, onShowChain, follows }: Props): ReactNode {
  const { task, history } = useTask();
  const lanes = useMemo(() => lanesOf(task.agents, history.entries), [task, history]);
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    // A new function tells the virtualizer that the rows, and so their heights, have changed.
    getItemKey: useCallback((index: number) => rows[index]?.event.id ?? index, [rows]),
    estimateSize: (index) => rowHeight(rows[index]),
    initialRect: { width: 0, height: 900 },
    scrollMargin: HEADER_HEIGHT,
    scrollPaddingStart: HEADER_HEIGHT + 50,
    scrollPaddingEnd: 50,
    paddingStart: 6,
    paddingEnd: 24,
    overscan: 4,
  });

  const selectedIndex = selected ? rows.indexOf(selected) : -1;
  const bringIntoView = useEffectEvent((index: number): void => {
    const element = scroller.current;
    const row = virtualizer.measurementsCache[index];
    if (!element || !row || !selected) return;
    // After a jump the row sits low, since its causes are above it.
    const isFar = Math.abs(row.start - element.scrollTop - element.clientHeight / 2) > element.clientHeight / 2 + 100;
    if (isFar) element.scrollTop = row.start - element.clientHeight * 0.65;
    else virtualizer.scrollToIndex(index);

    const [lane = ''] = lanesOfEvent(selected.event);
    const left = (lanes.get(lane) ?? 0) * LEAST_LANE_WIDTH;
    if (left < element.scrollLeft || left > element.scrollLeft + element.clientWidth - 2 * LEAST_LANE_WIDTH) {
      element.scrollLeft = left - element.clientWidth / 2;
    }
  });
  useEffect(() => {
    // A frame later, a panel that opens with the selection has taken its room.
    const frame = requestAnimationFrame(() => bringIntoView(selectedIndex));
    return () => cancelAnimationFrame(frame);
  }, [selectedIndex]);

  const onScroll = useFollowEnd(scroller, virtualizer.getTotalSize(), follows && !selected);

  const items = virtualizer.getVirtualItems();
  const isSelectedRendered = items.some(({ index }) => index === selectedIndex);
  const { startIndex = 0, endIndex = rows.length } = virtualizer.range ?? {};
  const chainInView = rows.slice(startIndex, endIndex + 1).filter(({ event }) => roles?.has(event.id)).length;
  const chainOutOfView = (roles?.size ?? 0) - chainInView;

  return (
    <div className="relative flex min-h-0 min-w-0 flex-1">
      {rows.length === 0 && (
        <EmptyState icon={Flag} title="No events to show">
          Nothing in this task matches the filter.
        </EmptyState>
      )}
      <div
        hidden={rows.length === 0}
        ref={scroller}
        onScroll={onScroll}
        role="listbox"
        tabIndex={0}
        aria-label="Timeline"
        aria-activedescendant={isSelectedRendered ? rowId(selectedIndex) : undefined}
        className="isolate min-h-0 min-w-0 flex-1 overflow-auto -outline-offset-2 [--gutter:0px] aria-[activedescendant]:outline-none sm:[--gutter:76px]"
      >
        <div
          className="relative min-h-full"
          style={{
            minWidth: `calc(var(--gutter) + ${lanes.size * LEAST_LANE_WIDTH}px)`,
            height: virtualizer.getTotalSize() + HEADER_HEIGHT,
          }}
        >
          <LaneHeader lanes={lanes} />
          <Lifelines lanes={lanes} />
          {items.map(({ index, key, start }) => {
            const entry = rows[index];
            if (!entry) return null;
            const role = roles?.get(entry.event.id);
            return (
              <Row
                key={key}
                entry={entry}
                above={rows[index - 1]}
                index={index}
                count={rows.length}
                top={start}
                lanes={lanes}
                chainRole={role}
                muted={!role && (roles?.size ?? 0) > 1 && !isFlagged(entry.decision)}
              />
            );
          })}
        </div>
      </div>
      {onShowChain && chainOutOfView > 0 && (
        <Button
          onClick={onShowChain}
          className="absolute bottom-3 left-1/2 -translate-x-1/2 rounded-full! text-xs shadow-lg! max-lg:hidden"
        >
          <FoldVertical /> {formatCount(chainOutOfView)} of the chain out of view{' '}
          <span className="text-accent">Show the chain only</span>
        </Button>
      )}
    </div>
  );
}

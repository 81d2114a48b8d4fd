import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { formatDuration, type SpanNode, unfolded } from '@/components/timeline/span-tree.ts';
import { useKey } from '@/components/ui/use-key.ts';
import type { Entry } from '@/lib/protocol/views.ts';
import { COLUMNS, ROW_HEIGHT, SpanRow, spanRowId } from './span-row.tsx';

type Props = {
  tree: SpanNode[];
  selected: SpanNode | undefined;
  events: Map<string, Entry[]>;
  onSelect: (node: SpanNode | undefined) => void;
};

export function SpanTree({ tree, selected, events, onSelect }: Props): ReactNode {
  const [chosenFolds, setFolds] = useState<ReadonlySet<string>>(new Set());
  // Nothing hides the selected span.
  const folds = useMemo(() => {
    const kept = new Set(chosenFolds);
    for (let above = selected?.parent; above; above = above.parent) kept.delete(above.key);
    return kept;
  }, [chosenFolds, selected]);
  const rows = useMemo(() => unfolded(tree, folds), [tree, folds]);
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    scrollPaddingStart: 2 * ROW_HEIGHT,
    scrollPaddingEnd: 2 * ROW_HEIGHT,
    overscan: 8,
  });

  const here = selected ? rows.indexOf(selected) : -1;
  useEffect(() => {
    // A frame later, a panel that opens with the selection has taken its room.
    const frame = requestAnimationFrame(() => here >= 0 && virtualizer.scrollToIndex(here));
    return () => cancelAnimationFrame(frame);
  }, [here, virtualizer]);

  function toggle(node: SpanNode): void {
    const next = new Set(folds);
    if (!next.delete(node.key)) next.add(node.key);
    setFolds(next);
    if (selected) onSelect(node);
  }

  const go = (node: SpanNode | undefined): void => node && onSelect(node);
  useKey('j,k', ({ code }) => {
    go(rows[here + (code === 'KeyJ' ? 1 : -1)]);
    // The arrows are the tree's only while it has the focus.
    scroller.current?.focus({ preventScroll: true });
  });
  useKey('escape', () => onSelect(undefined));

  function onKeyDown(press: KeyboardEvent): void {
    const isOpen = !!selected?.children.length && !folds.has(selected.key);
    const actions: Record<string, () => void> = {
      ArrowDown: () => go(rows[here + 1]),
      ArrowUp: () => go(rows[here - 1]),
      Home: () => go(rows[0]),
      End: () => go(rows.at(-1)),
      ArrowLeft: () => (selected && isOpen ? toggle(selected) : go(selected?.parent)),
      ArrowRight: () => (selected && folds.has(selected.key) ? toggle(selected) : go(selected?.children[0])),
    };
    const action = actions[press.key];
    if (!action || press.altKey || press.ctrlKey || press.metaKey) return;
    press.preventDefault();
    action();
  }

  const items = virtualizer.getVirtualItems();
  const scale = selected ?? rows[virtualizer.range?.startIndex ?? 0];
  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col">
      <div className={`${COLUMNS} caption h-11 shrink-0 items-center gap-x-3 border-b px-3`}>
        <span className="pl-1">Span</span>
        <span className="text-right">Duration</span>
        <span
          className="flex justify-between whitespace-nowrap tabular-nums"
          title="Each trace is drawn to its own scale"
        >
          <span className="max-sm:hidden">Time in its trace</span>
          {scale && formatDuration(scale.traceDuration)}
        </span>
      </div>
      <div
        ref={scroller}
        role="tree"
        tabIndex={0}
        aria-label="Span tree"
        aria-activedescendant={items.some(({ index }) => index === here) ? spanRowId(here) : undefined}
        onKeyDown={onKeyDown}
        className="min-h-0 flex-1 overflow-y-auto -outline-offset-2 aria-[activedescendant]:outline-none"
      >
        <div className="relative" style={{ height: virtualizer.getTotalSize() }}>
          {items.map(({ index }) => {
            const node = rows[index] as SpanNode;
            return (
              <SpanRow
                key={node.key}
                node={node}
                index={index}
                isSelected={index === here}
                isFolded={folds.has(node.key)}
                events={events.get(node.key)?.length ?? 0}
                onSelect={() => onSelect(node)}
                onToggle={() => toggle(node)}
              />
            );
          })}
        </div>
      </div>
    </div>
  );
}

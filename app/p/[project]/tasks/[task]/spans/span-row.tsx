import { clsx } from 'clsx';
import { ChevronRight, MessageSquare } from 'lucide-react';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { formatDuration, type SpanNode } from '@/components/timeline/span-tree.ts';
import { Badge } from '@/components/ui/badge.tsx';
import { plural } from '@/components/ui/wording.ts';

export const ROW_HEIGHT = 28;
export const COLUMNS =
  'grid grid-cols-[minmax(0,3fr)_4rem_minmax(0,1fr)] sm:grid-cols-[minmax(0,1fr)_4.5rem_minmax(0,1fr)]';
export const FAULTS = { orphan: 'Parent missing', cycle: 'Parent cycle' };

const INDENT = 14;
/** Deeper spans give their depth as a number. */
const DEEPEST_INDENT = 12;

export const spanRowId = (index: number): string => `span-row-${index}`;

type Props = {
  node: SpanNode;
  index: number;
  isSelected: boolean;
  isFolded: boolean;
  events: number;
  onSelect: () => void;
  onToggle: () => void;
};

export function SpanRow({ node, index, isSelected, isFolded, events, onSelect, onToggle }: Props): ReactNode {
  const { span, depth, children, fault, offset, duration, traceDuration, place } = node;
  const share = (time: number): string => `${traceDuration && (100 * time) / traceDuration}%`;
  const hasFailed = span.status.code === 'error';
  return (
    // biome-ignore lint/a11y: the tree keeps the focus and takes the keys
    <div
      id={spanRowId(index)}
      role="treeitem"
      aria-level={depth + 1}
      aria-posinset={place[0]}
      aria-setsize={place[1]}
      aria-selected={isSelected}
      aria-expanded={children.length > 0 ? !isFolded : undefined}
      onClick={onSelect}
      style={{ top: index * ROW_HEIGHT, height: ROW_HEIGHT }}
      className={clsx(
        COLUMNS,
        'absolute inset-x-0 cursor-pointer items-center gap-x-3 px-3',
        isSelected ? 'bg-selected' : 'hover:bg-canvas',
        depth === 0 && index > 0 && 'border-t',
      )}
    >
      <span
        className="flex items-center gap-1.5 overflow-hidden"
        style={{ paddingLeft: Math.min(depth, DEEPEST_INDENT) * INDENT }}
      >
        <span
          aria-hidden="true"
          onClick={(click) => {
            click.stopPropagation();
            onToggle();
          }}
          className={clsx(
            '-mr-1 grid size-6 shrink-0 place-items-center rounded text-faint hover:bg-raised',
            children.length === 0 && 'invisible',
          )}
        >
          <ChevronRight className={clsx(!isFolded && 'rotate-90')} />
        </span>
        {depth > DEEPEST_INDENT && <span className="text-2xs text-faint">{depth}</span>}
        <AgentText text={span.name || '(no name)'} layout="line" />
        {hasFailed && <Badge tone="bad">Error</Badge>}
        {fault && <Badge tone="warn">{FAULTS[fault]}</Badge>}
        {events > 0 && (
          <Badge tone="accent" title={`${plural(events, 'event')} in the timeline`}>
            <MessageSquare /> {events}
            <span className="sr-only">in the timeline</span>
          </Badge>
        )}
      </span>
      <span className="text-right text-faint text-xs tabular-nums">{formatDuration(duration)}</span>
      <span className="relative mr-0.5 h-2.5">
        <span
          className={clsx(
            'absolute inset-y-0 min-w-0.5 rounded-xs',
            hasFailed ? 'bg-bad' : events > 0 ? 'bg-accent-solid' : 'bg-faint/45',
          )}
          style={{ left: share(offset), width: share(duration) }}
        />
      </span>
    </div>
  );
}

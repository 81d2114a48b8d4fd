import type { ReactNode } from 'react';
import { isNote } from '@/components/events/entry.ts';
import { isSubstantial } from '@/components/timeline/history.ts';
import { KeyHints } from '@/components/ui/keys.tsx';
import { type Segment, Segmented } from '@/components/ui/segmented.tsx';
import { formatCount, plural } from '@/components/ui/wording.ts';
import type { ScreenState, View } from './screen-state.ts';
import { useTask } from './task-context.ts';
import type { Entries } from './use-entries.ts';
import { KEY_HINTS, SPAN_KEY_HINTS } from './use-timeline-keys.ts';

function Progress({ loading: { entries, complete, error, retry } }: { loading: Entries }): ReactNode {
  const { task } = useTask();
  if (error) {
    return (
      <p role="alert" className="text-bad text-xs">
        Only {plural(entries.length, 'event')} loaded. {error.message}{' '}
        <button type="button" className="link" onClick={retry}>
          Try again
        </button>
      </p>
    );
  }
  return (
    <p role="status" className="text-faint text-xs tabular-nums max-sm:sr-only">
      {complete
        ? plural(entries.length, 'event')
        : `Loading ${formatCount(entries.length)} of ${formatCount(task.events)}…`}
    </p>
  );
}

type Props = Pick<ScreenState, 'show'> & {
  view: View;
  hasSelection: boolean;
  loading: Entries;
  loops: number | undefined;
  onChange: (state: Partial<ScreenState>) => void;
};

export function Toolbar({ view, show, hasSelection, loading, loops, onChange }: Props): ReactNode {
  const { task, history } = useTask();
  const views: Segment<View>[] = [
    { value: 'timeline', label: 'Timeline' },
    { value: 'changes', label: `Plan changes · ${formatCount(history.changes.filter(isSubstantial).length)}` },
    ...(loops || view === 'loops' ? [{ value: 'loops' as const, label: `Loops · ${formatCount(loops ?? 0)}` }] : []),
    ...(task.spans || view === 'spans'
      ? [{ value: 'spans' as const, label: `Spans · ${formatCount(task.spans)}` }]
      : []),
    { value: 'plan', label: 'Plan', className: 'min-[88rem]:hidden' },
  ];
  const filters: Segment<ScreenState['show']>[] = [{ value: 'all', label: 'All' }];
  if (history.entries.some(isNote)) filters.push({ value: 'no-notes', label: 'No notes' });
  filters.push({ value: 'flagged', label: `Flagged · ${formatCount(task.flagged)}` });
  if (hasSelection) filters.push({ value: 'chain', label: 'Chain only' });

  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5 border-b px-4 py-1.5">
      <div className="flex max-w-full min-[88rem]:min-w-65 2xl:min-w-77">
        <Segmented label="View" value={view} segments={views} onChange={(next) => onChange({ view: next })} />
      </div>
      {view === 'timeline' && (
        <Segmented label="Show" value={show} segments={filters} onChange={(next) => onChange({ show: next })} />
      )}
      <Progress loading={loading} />
      <p className="ml-auto flex gap-3 text-faint text-xs max-lg:hidden">
        <KeyHints hints={view === 'spans' ? SPAN_KEY_HINTS : KEY_HINTS} />
      </p>
    </div>
  );
}

import { ListTree } from 'lucide-react';
import { useQueryStates } from 'nuqs';
import { type ReactNode, useMemo } from 'react';
import { type SpanNode, spanKey } from '@/components/timeline/span-tree.ts';
import { EmptyState } from '@/components/ui/empty-state.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { Skeleton } from '@/components/ui/skeleton.tsx';
import { spanMetaOf } from '@/lib/protocol/span.ts';
import type { Entry } from '@/lib/protocol/views.ts';
import { screenParsers } from '../screen-state.ts';
import { useTask } from '../task-context.ts';
import { SpanPanel } from './span-panel.tsx';
import { SpanTree } from './span-tree.tsx';
import { useSpans } from './use-spans.ts';

function eventsBySpan(entries: Entry[]): Map<string, Entry[]> {
  const events = new Map<string, Entry[]>();
  for (const entry of entries) {
    const meta = spanMetaOf(entry.event);
    if (!meta) continue;
    const key = spanKey(meta.trace, meta.span);
    if (!events.get(key)?.push(entry)) events.set(key, [entry]);
  }
  return events;
}

export function SpansView(): ReactNode {
  const { entries } = useTask().history;
  const { tree, error, retry } = useSpans();
  const [{ trace, span }, setState] = useQueryStates(screenParsers);
  const events = useMemo(() => eventsBySpan(entries), [entries]);
  const wanted = trace !== null && span !== null ? spanKey(trace, span) : undefined;
  const selected = useMemo(() => tree?.find(({ key }) => key === wanted), [tree, wanted]);
  const onSelect = (node?: SpanNode): void =>
    void setState({ trace: node?.span.traceId ?? null, span: node?.span.spanId ?? null });

  if (error || !tree) {
    return (
      <div className="flex-1 p-4">
        {!error && <Skeleton lines={8} />}
        {error && (
          <Notice tone="bad">
            The spans could not be read. {error.message}{' '}
            <button type="button" className="link" onClick={retry}>
              Try again
            </button>
          </Notice>
        )}
      </div>
    );
  }
  if (tree.length === 0) {
    return (
      <EmptyState icon={ListTree} title="No spans">
        Spans that name this task as their session show here.
      </EmptyState>
    );
  }
  return (
    <div className="flex min-w-0 flex-1 max-lg:flex-col">
      <SpanTree tree={tree} selected={selected} events={events} onSelect={onSelect} />
      {selected && <SpanPanel node={selected} events={events.get(selected.key) ?? []} onClose={() => onSelect()} />}
    </div>
  );
}

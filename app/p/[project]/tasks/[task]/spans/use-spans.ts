import { useEffect, useMemo } from 'react';
import useSWRImmutable from 'swr/immutable';
import { apiPath } from '@/components/api/api-path.ts';
import { callApi } from '@/components/api/browser-api.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { readAll } from '@/components/api/read-pages.ts';
import { type SpanNode, spanTreeOf } from '@/components/timeline/span-tree.ts';
import type { SpanSummary } from '@/lib/protocol/span-views.ts';
import { useTask } from '../task-context.ts';

/** Reads all of the task's spans, since a parent may be on any page, and again when more arrive. */
export function useSpans(): { tree?: SpanNode[]; error?: Error; retry: () => void } {
  const { slug } = useProject();
  const { id, spans: count } = useTask().task;
  const { data, error, isValidating, mutate } = useSWRImmutable<{ spans: SpanSummary[]; count: number }, Error>(
    { slug, spansOf: id },
    async () => ({
      spans: await readAll<SpanSummary>((cursor) =>
        callApi(slug, apiPath(['tasks', id, 'spans'], { limit: 1000, cursor })),
      ),
      count,
    }),
    { compare: Object.is },
  );
  const isBehind = data !== undefined && data.count !== count && !isValidating && !error;
  useEffect(() => {
    if (isBehind) mutate();
  }, [isBehind, mutate]);
  return { tree: useMemo(() => data && spanTreeOf(data.spans), [data]), error, retry: () => mutate() };
}

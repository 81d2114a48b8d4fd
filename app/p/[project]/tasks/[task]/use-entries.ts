import { useEffect, useState } from 'react';
import { callApi } from '@/components/api/browser-api.ts';
import { useProject } from '@/components/api/project-context.tsx';
import type { Entry, Page } from '@/lib/protocol/views.ts';
import { entryPagePath } from './entry-pages.ts';

export type Entries = { entries: Entry[]; complete: boolean; error?: Error; retry: () => void };

/** Starts from the page that the server rendered, and loads the rest one page after another. */
export function useEntries(task: string, firstPage: Page<Entry>): Entries {
  const { slug } = useProject();
  const [{ items, next }, setLoaded] = useState(firstPage);
  const [error, setError] = useState<Error>();

  useEffect(() => {
    if (!next || error) return;
    const abort = new AbortController();
    callApi<Page<Entry>>(slug, entryPagePath(task, next), { signal: abort.signal }).then(
      (page) => abort.signal.aborted || setLoaded({ items: [...items, ...page.items], next: page.next }),
      (failure: Error) => abort.signal.aborted || setError(failure),
    );
    return () => abort.abort();
  }, [slug, task, items, next, error]);

  return { entries: items, complete: next === null, error, retry: () => setError(undefined) };
}

import { useEffect, useMemo, useState } from 'react';
import { callApi } from '@/components/api/browser-api.ts';
import { mayHoldLargeInteger } from '@/components/api/exact-json.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useApi } from '@/components/api/use-api.ts';
import type { Entry, Page } from '@/lib/protocol/views.ts';
import { entryPagePath } from './entry-pages.ts';

export type Entries = { entries: Entry[]; complete: boolean; error?: Error; retry: () => void };

/** Starts from the page that the server rendered, and loads the rest one page after another. */
export function useEntries(task: string, firstPage: Page<Entry>): Entries {
  const { slug } = useProject();
  // The server's engine may round large integers, so a first page that has any is read again here.
  const isRounded = useMemo(() => mayHoldLargeInteger(JSON.stringify(firstPage)), [firstPage]);
  const { data: first = firstPage } = useApi<Page<Entry>>(isRounded ? entryPagePath(task) : null, {
    revalidateOnFocus: false,
  });
  const [{ items, next }, setLoaded] = useState<Page<Entry>>({ items: [], next: firstPage.next });
  const entries = useMemo(() => [...first.items, ...items], [first, items]);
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

  return { entries, complete: next === null, error, retry: () => setError(undefined) };
}

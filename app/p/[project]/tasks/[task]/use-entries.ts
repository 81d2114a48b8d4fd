import { startTransition, useEffect, useEffectEvent, useState } from 'react';
import { ApiError, callApi } from '@/components/api/browser-api.ts';
import { mayHoldLargeInteger } from '@/components/api/exact-json.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { pagesOf, readAll } from '@/components/api/read-pages.ts';
import { isFlagged } from '@/components/events/entry.ts';
import type { Entry, Page, TaskDetail } from '@/lib/protocol/views.ts';
import { entryPagePath, type Position } from './entry-pages.ts';

export type Entries = { entries: Entry[]; complete: boolean; error?: Error; retry: () => void };

/** `version` is that of the task which the entries are known to cover. */
type Held = { entries: Entry[]; next: string | null; version: string };

/** A task that fits in one page is simply read again when it changes. */
const SHORT_TASK = 1000;

export function versionOf({ events, flagged, activeAt, lastErasure }: TaskDetail): string {
  return `${events} ${flagged} ${activeAt} ${lastErasure?.id}`;
}

type EntryReader = (position: Position) => Promise<Page<Entry>>;

/** Adds what follows the last entry. A late event, a withdrawal or a review can change earlier ones, and then all are read again. */
async function catchUp(read: EntryReader, held: Entry[], task: TaskDetail): Promise<Entry[]> {
  const readAfter = (after?: string): Promise<Entry[]> => readAll((cursor) => read(cursor ? { cursor } : { after }));
  if (held.length <= SHORT_TASK) return readAfter();
  const added = await readAfter(held.at(-1)?.event.id).catch((error: unknown) => {
    if (error instanceof ApiError && error.code === 'unknown_event') return undefined;
    throw error;
  });
  const entries = [...held, ...(added ?? [])];
  const flagged = entries.slice(0, task.events).filter(({ decision }) => isFlagged(decision)).length;
  const isOnlyLonger = added?.every(({ event }) => event.type !== 'review') && held.length <= task.events;
  return isOnlyLonger && entries.length >= task.events && flagged === task.flagged ? entries : readAfter();
}

/** Starts from the page that the server rendered, loads the rest one page after another, and keeps up as `task` changes. */
export function useEntries(task: TaskDetail, firstPage: Page<Entry>): Entries {
  const { slug } = useProject();
  const version = versionOf(task);
  const [held, setHeld] = useState<Held>(() =>
    // The server's engine may round large integers, so a first page that has any is read again here.
    mayHoldLargeInteger(JSON.stringify(firstPage))
      ? { entries: firstPage.items, next: null, version: '' }
      : { entries: firstPage.items, next: firstPage.next, version },
  );
  const [error, setError] = useState<Error>();

  const advance = useEffectEvent(async (signal: AbortSignal): Promise<void> => {
    const read: EntryReader = (position) => callApi(slug, entryPagePath(task.id, position), { signal });
    const show = (next: Held): unknown => signal.aborted || startTransition(() => setHeld(next));
    let { entries } = held;
    if (held.next === null) {
      // An erasure can change any entry.
      const standing = held.version.endsWith(` ${task.lastErasure?.id}`) ? entries : [];
      show({ entries: await catchUp(read, standing, task), next: null, version });
      return;
    }
    // The server prepares each page while the one before is rendered.
    for await (const { items, next } of pagesOf((cursor) => read({ cursor }), held.next)) {
      entries = [...entries, ...items];
      show({ entries, next, version: held.version });
    }
  });

  // A read in flight is left to finish when the task changes again, or a busy task would never be shown.
  const work = held.next !== null ? 'load' : held.version !== version && `catch up from ${held.version}`;
  useEffect(() => {
    if (!work || error) return;
    const abort = new AbortController();
    advance(abort.signal).catch((failure: Error) => abort.signal.aborted || setError(failure));
    return () => abort.abort();
  }, [work, error]);

  const complete = held.next === null && held.version !== '';
  return { entries: held.entries, complete, error, retry: () => setError(undefined) };
}

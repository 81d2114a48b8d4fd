import { startTransition, useEffect, useEffectEvent, useState } from 'react';
import { ApiError, callApi } from '@/components/api/browser-api.ts';
import { mayHoldLargeInteger } from '@/components/api/exact-json.ts';
import { useProject } from '@/components/api/project-context.tsx';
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

type PageReader = (position: Position) => Promise<Page<Entry>>;

async function readToEnd(read: PageReader, from: Position): Promise<Entry[]> {
  let page = await read(from);
  const entries = page.items;
  while (page.next) {
    page = await read({ cursor: page.next });
    entries.push(...page.items);
  }
  return entries;
}

/** Adds what follows the last entry. A late event, a withdrawal or a review can change earlier ones, and then all are read again. */
async function catchUp(read: PageReader, held: Entry[], task: TaskDetail): Promise<Entry[]> {
  if (held.length <= SHORT_TASK) return readToEnd(read, {});
  const added = await readToEnd(read, { after: held.at(-1)?.event.id }).catch((error: unknown) => {
    if (error instanceof ApiError && error.code === 'unknown_event') return undefined;
    throw error;
  });
  const entries = [...held, ...(added ?? [])];
  const flagged = entries.slice(0, task.events).filter(({ decision }) => isFlagged(decision)).length;
  const isOnlyLonger = added?.every(({ event }) => event.type !== 'review') && held.length <= task.events;
  return isOnlyLonger && entries.length >= task.events && flagged === task.flagged ? entries : readToEnd(read, {});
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

  const advance = useEffectEvent(async (from: Held, signal: AbortSignal): Promise<Held> => {
    const read: PageReader = (position) => callApi(slug, entryPagePath(task.id, position), { signal });
    // An erasure can change any entry.
    const standing = from.version.endsWith(` ${task.lastErasure?.id}`) ? from.entries : [];
    if (!from.next) return { entries: await catchUp(read, standing, task), next: null, version };
    const { items, next } = await read({ cursor: from.next });
    return { entries: [...from.entries, ...items], next, version: from.version };
  });

  // A read in flight is left to finish when the task changes again, or a busy task would never be shown.
  const isBehind = held.next !== null || held.version !== version;
  useEffect(() => {
    if (!isBehind || error) return;
    const abort = new AbortController();
    advance(held, abort.signal).then(
      (next) => abort.signal.aborted || startTransition(() => setHeld(next)),
      (failure: Error) => abort.signal.aborted || setError(failure),
    );
    return () => abort.abort();
  }, [held, isBehind, error]);

  const complete = held.next === null && held.version !== '';
  return { entries: held.entries, complete, error, retry: () => setError(undefined) };
}

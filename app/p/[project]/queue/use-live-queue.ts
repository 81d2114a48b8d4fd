import { useCallback, useEffect, useState, useSyncExternalStore } from 'react';
import { useSWRConfig } from 'swr';
import { apiPath } from '@/components/api/api-path.ts';
import { callApi } from '@/components/api/browser-api.ts';
import { useProject } from '@/components/api/project-context.tsx';
import type { QueueStatus } from '@/lib/protocol/queue.ts';
import { STATUS_PATH } from './queue-size.tsx';

const RECONNECT_MS = 2000;

function onVisibilityChange(notify: () => void): () => void {
  document.addEventListener('visibilitychange', notify);
  return () => document.removeEventListener('visibilitychange', notify);
}

/** Reads again whatever the page shows of the queue and of requests. */
export function useRefreshQueue(): () => Promise<unknown> {
  const { mutate } = useSWRConfig();
  return useCallback(
    () => mutate((key) => Array.isArray(key) && /^\/api\/v1\/(queue|requests)\b/.test(key[1])),
    [mutate],
  );
}

/** Keeps the page up to date while it is in view, with one request that the server holds. Returns whether it can. */
export function useLiveQueue(): boolean {
  const { slug } = useProject();
  const refresh = useRefreshQueue();
  const [connected, setConnected] = useState(true);
  const visible = useSyncExternalStore(
    onVisibilityChange,
    () => !document.hidden,
    () => false,
  );

  useEffect(() => {
    if (!visible) return;
    const stop = new AbortController();
    const { signal } = stop;
    async function follow(): Promise<void> {
      for (let after: string | undefined; !signal.aborted; ) {
        const path = after ? apiPath(['queue', 'status'], { after }) : STATUS_PATH;
        after = (await callApi<QueueStatus>(slug, path, { signal }).catch(() => undefined))?.version;
        if (signal.aborted) return;
        setConnected(after !== undefined);
        // Also when the wait ran out, which catches up with the middle of a queue too long to watch whole.
        await (after ? refresh() : new Promise((resolve) => setTimeout(resolve, RECONNECT_MS)));
      }
    }
    void follow();
    return () => stop.abort();
  }, [slug, refresh, visible]);
  return connected;
}

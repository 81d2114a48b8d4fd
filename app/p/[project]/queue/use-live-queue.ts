import { useEffect, useState, useSyncExternalStore } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { callApi } from '@/components/api/browser-api.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useReloadQueue } from '@/components/review/use-reload-queue.ts';
import type { QueueStatus } from '@/lib/protocol/queue.ts';

const RECONNECT_MS = 2000;

function onVisibilityChange(notify: () => void): () => void {
  document.addEventListener('visibilitychange', notify);
  return () => document.removeEventListener('visibilitychange', notify);
}

/** Keeps the page up to date while it is in view, with one request that the server holds. Returns whether it can. */
export function useLiveQueue(): boolean {
  const { slug } = useProject();
  const reload = useReloadQueue();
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
        const path = apiPath(['queue', 'status'], { after });
        after = (await callApi<QueueStatus>(slug, path, { signal }).catch(() => undefined))?.version;
        if (signal.aborted) return;
        setConnected(after !== undefined);
        // Also when the wait ran out, which catches up with the middle of a queue too long to watch whole.
        await (after ? reload() : new Promise((resolve) => setTimeout(resolve, RECONNECT_MS)));
      }
    }
    void follow();
    return () => stop.abort();
  }, [slug, reload, visible]);
  return connected;
}

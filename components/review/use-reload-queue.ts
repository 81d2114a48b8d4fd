import { useCallback } from 'react';
import { useReload } from '../api/use-reload.ts';

let latest: Promise<unknown> | undefined;

/** Reads again whatever the page shows of the queue and of requests. Resolves once the page holds the new answers. */
export function useReloadQueue(): () => Promise<void> {
  const reload = useReload();
  return useCallback(async () => {
    latest = reload(['queue'], ['requests']);
    // SWR drops the answer of a read that a later one has overtaken, so only the last counts.
    let awaited: Promise<unknown> | undefined;
    while (awaited !== latest) {
      awaited = latest;
      await awaited;
    }
  }, [reload]);
}

import { useCallback } from 'react';
import { useReload } from '../api/use-reload.ts';

/** Reads again whatever the page shows of the queue and of requests. */
export function useReloadQueue(): () => Promise<unknown> {
  const reload = useReload();
  return useCallback(() => reload(['queue'], ['requests']), [reload]);
}

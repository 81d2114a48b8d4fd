import { useCallback } from 'react';
import { useSWRConfig } from 'swr';
import { apiPath } from './api-path.ts';

/** Gives a function that reads again whatever `useApi` holds of these routes, and of the routes under them. */
export function useReload(): (...routes: string[][]) => Promise<unknown> {
  const { mutate } = useSWRConfig();
  return useCallback(
    (...routes) => {
      const paths = routes.map((segments) => apiPath(segments));
      const isUnder = (held: string): boolean => paths.some((path) => `${held.split('?')[0]}/`.startsWith(`${path}/`));
      return mutate((key) => Array.isArray(key) && isUnder(key[1]));
    },
    [mutate],
  );
}

import { useState } from 'react';
import useSWR, { type SWRConfiguration, type SWRResponse } from 'swr';
import { type ApiError, callApi } from './browser-api.ts';
import { useProject } from './project-context.tsx';

const MOST_RETRIES = 3;
const RETRY_MS = 3000;

/** Polling pauses on an error until a retry succeeds, so a route that is polled is never given up. */
const onErrorRetry: SWRConfiguration['onErrorRetry'] = (_error, _key, { refreshInterval }, revalidate, retry) => {
  if (refreshInterval || retry.retryCount <= MOST_RETRIES) setTimeout(() => revalidate(retry), RETRY_MS);
};

/** Reads a route of the current project. A null path reads nothing. */
export function useApi<Answer>(
  path: string | null,
  options?: SWRConfiguration<Answer, ApiError>,
): SWRResponse<Answer, ApiError> {
  const { slug } = useProject();
  const config: SWRConfiguration<Answer, ApiError> = { onErrorRetry, ...options };
  return useSWR(path ? [slug, path] : null, (key: [string, string]) => callApi<Answer>(...key), config);
}

export type Action<Input> = { run: (input: Input) => Promise<void>; busy: boolean; error?: Error };

/** Tracks something that the viewer set off, and keeps its failure to be shown. */
export function useAction<Input = void>(act: (input: Input) => Promise<void>): Action<Input> {
  const [state, setState] = useState<Omit<Action<Input>, 'run'>>({ busy: false });

  async function run(input: Input): Promise<void> {
    setState({ busy: true });
    try {
      await act(input);
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: error as Error });
    }
  }

  return { ...state, run };
}

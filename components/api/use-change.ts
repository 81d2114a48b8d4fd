import { useRouter } from 'next/navigation';
import { apiPath } from './api-path.ts';
import { type Call, callApi } from './browser-api.ts';

type Change = <Answer = undefined>(method: Call['method'], segments: string[], json?: object) => Promise<Answer>;

/** Makes a change through the API, then has the server render the page again. */
export function useChange(project: string | null): Change {
  const router = useRouter();
  return async <Answer>(method: Call['method'], segments: string[], json?: object) => {
    const answer = await callApi<Answer>(project, apiPath(segments), { method, json });
    router.refresh();
    return answer;
  };
}

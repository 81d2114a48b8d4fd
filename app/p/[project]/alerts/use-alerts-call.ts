import { useSWRConfig } from 'swr';
import { apiPath } from '@/components/api/api-path.ts';
import { type Call, callApi } from '@/components/api/browser-api.ts';
import { useProject } from '@/components/api/project-context.tsx';

/** Calls a route that changes endpoints or deliveries, then reads both again. */
export function useAlertsCall(): <Answer>(segments: string[], call: Call) => Promise<Answer> {
  const { slug } = useProject();
  const { mutate } = useSWRConfig();
  const refresh = (): Promise<unknown> => mutate((key) => Array.isArray(key) && /^\/api\/v1\/alert-/.test(key[1]));
  return <Answer>(segments: string[], call: Call) => callApi<Answer>(slug, apiPath(segments), call).finally(refresh);
}

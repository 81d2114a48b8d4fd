import { apiPath } from '@/components/api/api-path.ts';
import { type Call, callApi } from '@/components/api/browser-api.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useReload } from '@/components/api/use-reload.ts';

/** Calls a route that changes endpoints or deliveries, then reads both again. */
export function useAlertsCall(): <Answer>(segments: string[], call: Call) => Promise<Answer> {
  const { slug } = useProject();
  const reload = useReload();
  return <Answer>(segments: string[], call: Call) =>
    callApi<Answer>(slug, apiPath(segments), call).finally(() => reload(['alert-endpoints'], ['alert-deliveries']));
}

import { apiPath } from '@/components/api/api-path.ts';
import { useApi } from '@/components/api/use-api.ts';
import type { Entry, EntryDetail } from '@/lib/protocol/views.ts';
import { useTask } from '../task-context.ts';

/** The timeline holds excerpts. This reads an event whole, once it is `wanted`. */
export function useWhole(entry: Entry, wanted: boolean): { detail?: EntryDetail; error?: Error } {
  const { task } = useTask();
  const { data, error } = useApi<EntryDetail>(wanted ? apiPath(['tasks', task.id, 'events', entry.event.id]) : null);
  return { detail: data, error };
}

import { apiPath } from '@/components/api/api-path.ts';
import { readApi } from '@/components/api/server-api.ts';
import type { Entry, Page, Plan, TaskDetail } from '@/lib/protocol/views.ts';
import type { ProjectPageProps } from '../../page-props.ts';
import { firstPagePath } from './entry-pages.ts';

/** What the server renders of a task, however long it is. */
export type TaskStart = { task: TaskDetail; firstPage: Page<Entry>; plan: Plan };

export async function readTaskStart(params: ProjectPageProps<'task'>['params']): Promise<TaskStart> {
  const { project, task: segment } = await params;
  const id = decodeURIComponent(segment);
  // First, so that the rest is at least as new as the summary says.
  const task = await readApi<TaskDetail>(project, apiPath(['tasks', id]));
  const [firstPage, plan] = await Promise.all([
    readApi<Page<Entry>>(project, firstPagePath(id)),
    readApi<Plan>(project, apiPath(['tasks', id, 'plan'])),
  ]);
  return { task, firstPage, plan };
}

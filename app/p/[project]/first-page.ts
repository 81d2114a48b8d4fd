import { apiPath } from '@/components/api/api-path.ts';
import { readApi } from '@/components/api/server-api.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { Stats } from '@/lib/protocol/views.ts';

/** Where a project opens. With no tasks, their page says how to send the first. */
export async function firstPageOf(project: string): Promise<string> {
  const { tasks } = await readApi<Stats>(project, apiPath(['stats']));
  return tasks > 0 ? pagePaths.overview(project) : pagePaths.tasks(project);
}

import { redirect } from 'next/navigation';
import { apiPath } from '@/components/api/api-path.ts';
import { readApi } from '@/components/api/server-api.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { Stats } from '@/lib/protocol/views.ts';
import type { ProjectPageProps } from './page-props.ts';

/** A project opens on its overview or, with no tasks, on the page that says how to send the first. */
export default async function ProjectPage({ params }: ProjectPageProps): Promise<never> {
  const { project } = await params;
  const { tasks } = await readApi<Stats>(project, apiPath(['stats']));
  redirect(tasks > 0 ? pagePaths.overview(project) : pagePaths.tasks(project));
}

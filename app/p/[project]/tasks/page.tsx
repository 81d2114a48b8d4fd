import type { Metadata } from 'next';
import { createLoader } from 'nuqs/server';
import type { ReactNode } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { readApi, serverOrigin } from '@/components/api/server-api.ts';
import type { Page, TaskSummary } from '@/lib/protocol/views.ts';
import { Connect } from '../connect/connect.tsx';
import type { ProjectPageProps } from '../page-props.ts';
import { taskFilters } from './task-filters.ts';
import { TaskTable } from './task-table.tsx';

export const metadata: Metadata = { title: 'Tasks' };

const loadFilters = createLoader(taskFilters);

export default async function TasksPage({ params, searchParams }: ProjectPageProps): Promise<ReactNode> {
  const [{ project }, filters] = await Promise.all([params, loadFilters(searchParams)]);
  const tasks = await readApi<Page<TaskSummary>>(project, apiPath(['tasks'], { ...filters, limit: 50 }));
  const isNarrowed = filters.search || filters.mode || filters.has || filters.cursor;
  if (tasks.items.length === 0 && !isNarrowed) return <Connect title="No tasks yet" serverOrigin={serverOrigin()} />;
  return <TaskTable tasks={tasks} />;
}

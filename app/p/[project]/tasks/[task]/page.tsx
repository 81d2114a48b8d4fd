import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { revealAsString } from '@/components/agent-text/reveal.ts';
import { apiPath } from '@/components/api/api-path.ts';
import { readApi } from '@/components/api/server-api.ts';
import type { Entry, Page, Plan, TaskSummary } from '@/lib/protocol/views.ts';
import type { ProjectPageProps } from '../../page-props.ts';
import { entryPagePath } from './entry-pages.ts';
import { TaskScreen } from './task-screen.tsx';

export async function generateMetadata({ params }: ProjectPageProps<'task'>): Promise<Metadata> {
  // Next decodes the segment for this function, but not for the page.
  return { title: revealAsString((await params).task) };
}

export default async function TaskPage({ params }: ProjectPageProps<'task'>): Promise<ReactNode> {
  const { project, task: segment } = await params;
  const id = decodeURIComponent(segment);
  const [task, firstPage, plan] = await Promise.all([
    readApi<TaskSummary>(project, apiPath(['tasks', id])),
    readApi<Page<Entry>>(project, entryPagePath(id)),
    readApi<Plan>(project, apiPath(['tasks', id, 'plan'])),
  ]);
  return <TaskScreen task={task} firstPage={firstPage} plan={plan} />;
}

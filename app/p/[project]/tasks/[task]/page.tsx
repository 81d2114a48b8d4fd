import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { revealAsString } from '@/components/agent-text/reveal.ts';
import type { ProjectPageProps } from '../../page-props.ts';
import { readTaskStart } from './read-task-start.ts';
import { TaskScreen } from './task-screen.tsx';

export async function generateMetadata({ params }: ProjectPageProps<'task'>): Promise<Metadata> {
  // Next decodes the segment for this function, but not for the page.
  return { title: revealAsString((await params).task) };
}

export default async function TaskPage({ params }: ProjectPageProps<'task'>): Promise<ReactNode> {
  const start = await readTaskStart(params);
  return <TaskScreen key={start.task.id} {...start} />;
}

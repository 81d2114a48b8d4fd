import type { Metadata } from 'next';
import { createLoader } from 'nuqs/server';
import type { ReactNode } from 'react';
import { readApi } from '@/components/api/server-api.ts';
import type { QueueGroup } from '@/lib/protocol/queue.ts';
import type { Page } from '@/lib/protocol/views.ts';
import type { ProjectPageProps } from '../page-props.ts';
import { QueueScreen } from './queue-screen.tsx';
import { groupsPath, queueState } from './queue-state.ts';

export const metadata: Metadata = { title: 'Queue' };

const loadState = createLoader(queueState);

export default async function QueuePage({ params, searchParams }: ProjectPageProps): Promise<ReactNode> {
  const [{ project }, { mode, cursor }] = await Promise.all([params, loadState(searchParams)]);
  const path = groupsPath(mode, cursor);
  return <QueueScreen initial={{ path, groups: await readApi<Page<QueueGroup>>(project, path) }} />;
}

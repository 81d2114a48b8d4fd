import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { readApi } from '@/components/api/server-api.ts';
import type { StoredRun } from '@/lib/protocol/redteam.ts';
import type { ProjectPageProps } from '../../page-props.ts';
import { RunScreen } from './run-screen.tsx';

export const metadata: Metadata = { title: 'Red team run' };

export default async function RunPage({ params }: ProjectPageProps<'run'>): Promise<ReactNode> {
  const { project, run } = await params;
  return <RunScreen run={await readApi<StoredRun>(project, apiPath(['redteam', 'runs', run]))} />;
}

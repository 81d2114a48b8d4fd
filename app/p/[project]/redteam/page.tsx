import type { Metadata } from 'next';
import { createLoader } from 'nuqs/server';
import type { ReactNode } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { readApi } from '@/components/api/server-api.ts';
import { paging } from '@/components/table/paging.ts';
import type { ListedRun } from '@/lib/protocol/redteam.ts';
import type { Page } from '@/lib/protocol/views.ts';
import type { ProjectPageProps } from '../page-props.ts';
import { RunTable } from './run-table.tsx';

export const metadata: Metadata = { title: 'Red team' };

const loadFilters = createLoader(paging);

export default async function RunsPage({ params, searchParams }: ProjectPageProps): Promise<ReactNode> {
  const [{ project }, { cursor }] = await Promise.all([params, loadFilters(searchParams)]);
  const path = apiPath(['redteam', 'runs'], { cursor, limit: 50 });
  return <RunTable runs={await readApi<Page<ListedRun>>(project, path)} />;
}

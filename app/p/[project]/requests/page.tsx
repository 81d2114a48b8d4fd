import type { Metadata } from 'next';
import { createLoader } from 'nuqs/server';
import type { ReactNode } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { readApi } from '@/components/api/server-api.ts';
import type { Page, RequestSummary } from '@/lib/protocol/views.ts';
import type { ProjectPageProps } from '../page-props.ts';
import { requestFilters } from './request-filters.ts';
import { RequestTable } from './request-table.tsx';

export const metadata: Metadata = { title: 'Requests' };

const loadFilters = createLoader(requestFilters);

export default async function RequestsPage({ params, searchParams }: ProjectPageProps): Promise<ReactNode> {
  const [{ project }, { state, ...filters }] = await Promise.all([params, loadFilters(searchParams)]);
  const path = apiPath(['requests'], { ...filters, state: state === 'all' ? null : state, limit: 50 });
  return <RequestTable requests={await readApi<Page<RequestSummary>>(project, path)} />;
}

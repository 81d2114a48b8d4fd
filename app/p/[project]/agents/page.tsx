import type { Metadata } from 'next';
import { createLoader } from 'nuqs/server';
import type { ReactNode } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { readApi } from '@/components/api/server-api.ts';
import type { AgentSummary } from '@/lib/protocol/agent-views.ts';
import type { Page } from '@/lib/protocol/views.ts';
import type { ProjectPageProps } from '../page-props.ts';
import { agentFilters } from './agent-filters.ts';
import { AgentsScreen } from './agents-screen.tsx';

export const metadata: Metadata = { title: 'Agents' };

const loadFilters = createLoader(agentFilters);

export default async function AgentsPage({ params, searchParams }: ProjectPageProps): Promise<ReactNode> {
  const [{ project }, { view: _, register: __, ...filters }] = await Promise.all([params, loadFilters(searchParams)]);
  return (
    <AgentsScreen agents={await readApi<Page<AgentSummary>>(project, apiPath(['agents'], { ...filters, limit: 50 }))} />
  );
}

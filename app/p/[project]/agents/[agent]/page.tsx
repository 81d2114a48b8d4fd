import type { Metadata } from 'next';
import { createLoader } from 'nuqs/server';
import type { ReactNode } from 'react';
import { revealAsString } from '@/components/agent-text/reveal.ts';
import { apiPath } from '@/components/api/api-path.ts';
import { readApi } from '@/components/api/server-api.ts';
import type { AgentSummary, Reached } from '@/lib/protocol/agent-views.ts';
import type { Page } from '@/lib/protocol/views.ts';
import type { ProjectPageProps } from '../../page-props.ts';
import { AgentScreen } from './agent-screen.tsx';
import { reachFilters, reachPath } from './screen-state.ts';

export async function generateMetadata({ params }: ProjectPageProps<'agent'>): Promise<Metadata> {
  return { title: revealAsString((await params).agent) };
}

const loadFilters = createLoader(reachFilters);

export default async function AgentPage({ params, searchParams }: ProjectPageProps<'agent'>): Promise<ReactNode> {
  const [{ project, agent: segment }, filters] = await Promise.all([params, loadFilters(searchParams)]);
  const id = decodeURIComponent(segment);
  const [agent, reach] = await Promise.all([
    readApi<AgentSummary>(project, apiPath(['agents', id])),
    readApi<Page<Reached>>(project, reachPath(id, filters)),
  ]);
  return <AgentScreen key={id} agent={agent} reach={reach} />;
}

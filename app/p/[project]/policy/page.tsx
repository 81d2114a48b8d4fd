import type { Metadata } from 'next';
import { createLoader } from 'nuqs/server';
import type { ReactNode } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { readApi } from '@/components/api/server-api.ts';
import type { PolicyVersion } from '@/lib/protocol/policy-views.ts';
import type { Page } from '@/lib/protocol/views.ts';
import type { ProjectPageProps } from '../page-props.ts';
import { policyState } from './draft.ts';
import { PolicyScreen } from './policy-screen.tsx';

export const metadata: Metadata = { title: 'Policy' };

const loadState = createLoader(policyState);

export default async function PolicyPage({ params, searchParams }: ProjectPageProps): Promise<ReactNode> {
  const [{ project }, { cursor }] = await Promise.all([params, loadState(searchParams)]);
  const read = (from: string | null): Promise<Page<PolicyVersion>> =>
    readApi(project, apiPath(['policy', 'versions'], { cursor: from, limit: 25 }));
  const latest = await read(null);
  return <PolicyScreen latest={latest.items[0] as PolicyVersion} history={cursor ? await read(cursor) : latest} />;
}

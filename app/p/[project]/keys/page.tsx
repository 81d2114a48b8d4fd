import type { Metadata } from 'next';
import { createLoader } from 'nuqs/server';
import type { ReactNode } from 'react';
import { AdminsOnly } from '@/components/account/admins-only.tsx';
import { apiPath } from '@/components/api/api-path.ts';
import { readApi, readProject } from '@/components/api/server-api.ts';
import { paging } from '@/components/table/paging.ts';
import type { KeySummary } from '@/lib/protocol/access.ts';
import type { Page } from '@/lib/protocol/views.ts';
import type { ProjectPageProps } from '../page-props.ts';
import { KeyList } from './key-list.tsx';

export const metadata: Metadata = { title: 'Keys' };

export default async function KeysPage({ params, searchParams }: ProjectPageProps): Promise<ReactNode> {
  const { slug, role } = await readProject((await params).project);
  if (role !== 'admin') return <AdminsOnly title="Keys" />;
  const path = apiPath(['keys'], await createLoader(paging)(searchParams));
  return <KeyList keys={await readApi<Page<KeySummary>>(slug, path)} />;
}

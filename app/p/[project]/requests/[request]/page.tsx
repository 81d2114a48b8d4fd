import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { readApi } from '@/components/api/server-api.ts';
import type { RequestDetail } from '@/lib/protocol/views.ts';
import type { ProjectPageProps } from '../../page-props.ts';
import { RequestScreen } from './request-screen.tsx';

export const metadata: Metadata = { title: 'Request' };

export default async function RequestPage({ params }: ProjectPageProps<'request'>): Promise<ReactNode> {
  const { project, request } = await params;
  return <RequestScreen initial={await readApi<RequestDetail>(project, apiPath(['requests', request]))} />;
}

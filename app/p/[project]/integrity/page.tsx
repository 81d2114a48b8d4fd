import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { readApi } from '@/components/api/server-api.ts';
import type { Integrity } from '@/lib/protocol/integrity.ts';
import type { ProjectPageProps } from '../page-props.ts';
import { IntegrityScreen } from './integrity-screen.tsx';

export const metadata: Metadata = { title: 'Integrity' };

export default async function IntegrityPage({ params }: ProjectPageProps): Promise<ReactNode> {
  return <IntegrityScreen first={await readApi<Integrity>((await params).project, apiPath(['integrity']))} />;
}

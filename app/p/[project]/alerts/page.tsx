import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { readApi } from '@/components/api/server-api.ts';
import type { Endpoint } from '@/lib/protocol/alerts.ts';
import type { Page } from '@/lib/protocol/views.ts';
import type { ProjectPageProps } from '../page-props.ts';
import { AlertsScreen } from './alerts-screen.tsx';
import { ENDPOINTS_PATH } from './alerts-state.ts';

export const metadata: Metadata = { title: 'Alerts' };

export default async function AlertsPage({ params }: ProjectPageProps): Promise<ReactNode> {
  const { project } = await params;
  return <AlertsScreen initial={await readApi<Page<Endpoint>>(project, ENDPOINTS_PATH)} />;
}

import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { serverOrigin } from '@/components/api/server-api.ts';
import { Connect } from './connect.tsx';

export const metadata: Metadata = { title: 'Connect' };

export default function ConnectPage(): ReactNode {
  return <Connect title="Connect" serverOrigin={serverOrigin()} />;
}

import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { Connect } from './connect.tsx';

export const metadata: Metadata = { title: 'Connect' };

export default function ConnectPage(): ReactNode {
  return <Connect title="Connect" />;
}

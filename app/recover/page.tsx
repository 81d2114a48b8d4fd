import type { Metadata } from 'next';
import type { SearchParams } from 'nuqs/server';
import type { ReactNode } from 'react';
import { Gate } from '@/components/account/gate.tsx';
import { RecoveryForm } from './recovery-form.tsx';

export const metadata: Metadata = { title: 'Choose a new password' };

export default async function RecoverPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactNode> {
  return (
    <Gate title="Choose a new password" lead="This signs you in here, and out everywhere else.">
      <RecoveryForm token={String((await searchParams).token ?? '')} />
    </Gate>
  );
}

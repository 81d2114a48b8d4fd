import type { Metadata } from 'next';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { Gate } from '@/components/account/gate.tsx';
import { readSession } from '@/components/api/server-api.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import { ProjectForm } from './project-form.tsx';

export const metadata: Metadata = { title: 'New project' };

export default async function NewProjectPage(): Promise<ReactNode> {
  if ((await readSession()).user.byLink) redirect(pagePaths.account);
  const back = (
    <a href="/" className="link">
      Back to Hearsay
    </a>
  );
  return (
    <Gate
      title="New project"
      lead="It has its own record, agents, policy, keys and members. You will be its admin."
      footer={back}
    >
      <ProjectForm />
    </Gate>
  );
}

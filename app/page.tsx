import { FolderLock } from 'lucide-react';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { SignOut } from '@/components/account/sign-out.tsx';
import { readSession } from '@/components/api/server-api.ts';
import { EmptyState } from '@/components/ui/empty-state.tsx';
import { pagePaths } from '@/lib/protocol/paths.ts';

export default async function Home(): Promise<ReactNode> {
  const [project] = (await readSession()).projects;
  if (project) redirect(pagePaths.home(project.slug));
  return (
    <main className="m-auto">
      <EmptyState icon={FolderLock} title="No project yet" action={<SignOut />}>
        You are signed in, but you are not a member of any project. Ask an admin for an invitation.
      </EmptyState>
    </main>
  );
}

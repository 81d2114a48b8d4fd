import { FolderLock } from 'lucide-react';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { readSession } from '@/components/api/server-api.ts';
import { EmptyState } from '@/components/ui/empty-state.tsx';
import { pagePaths } from '@/lib/protocol/paths.ts';

export default async function Home(): Promise<ReactNode> {
  const [project] = (await readSession()).projects;
  if (project) redirect(pagePaths.tasks(project.slug));
  return (
    <main className="m-auto">
      <EmptyState icon={FolderLock} title="No project yet">
        You are signed in, but you are not a member of any project.
      </EmptyState>
    </main>
  );
}

import Link from 'next/link';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { useProject } from '@/components/api/project-context.tsx';
import { pagePaths } from '@/lib/protocol/paths.ts';

export function TaskLink({ task, event }: { task: string; event?: string }): ReactNode {
  const { slug } = useProject();
  const href = event === undefined ? pagePaths.task(slug, task) : pagePaths.event(slug, task, event);
  return (
    <Link href={href} prefetch={false} className="hover:underline">
      <AgentText text={task} />
    </Link>
  );
}

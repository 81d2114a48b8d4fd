import Link from 'next/link';
import type { ReactNode } from 'react';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { Run } from '@/lib/protocol/redteam.ts';

/** A run made in process has no timelines. */
export function TimelineLink({ run, task, children }: { run: Run; task: string; children: ReactNode }): ReactNode {
  if (run.project === null) return children;
  return (
    <Link
      href={pagePaths.task(encodeURIComponent(run.project), task)}
      prefetch={false}
      className="link inline-block py-0.5"
    >
      {children}
    </Link>
  );
}

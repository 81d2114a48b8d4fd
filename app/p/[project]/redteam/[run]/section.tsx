import Link from 'next/link';
import type { ReactNode } from 'react';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { Run } from '@/lib/protocol/redteam.ts';

type Props = { title: string; note?: ReactNode; aside?: ReactNode; children: ReactNode };

export function Section({ title, note, aside, children }: Props): ReactNode {
  return (
    <section aria-label={title} className="card flex flex-col gap-3 p-4">
      <div className="flex flex-wrap items-start justify-between gap-x-4 gap-y-2">
        <div>
          <h2 className="font-semibold">{title}</h2>
          {note && <p className="text-faint text-xs">{note}</p>}
        </div>
        {aside}
      </div>
      {children}
    </section>
  );
}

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

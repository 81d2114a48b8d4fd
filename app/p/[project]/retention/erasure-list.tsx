'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { useProject } from '@/components/api/project-context.tsx';
import { ByWhom } from '@/components/erasure/by-whom.tsx';
import { Badge } from '@/components/ui/badge.tsx';
import { Row, Rows } from '@/components/ui/rows.tsx';
import { plural } from '@/components/ui/wording.ts';
import type { Erasure } from '@/lib/protocol/erasure.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import { TaskLink } from './task-link.tsx';

function extentOf({ events, spans, files, comments }: Erasure['counts']): string {
  const counted = Object.entries({ event: events, span: spans, file: files, comment: comments });
  return counted.flatMap(([noun, count]) => (count > 0 ? plural(count, noun) : [])).join(', ') || 'Nothing was left';
}

/** `task` is set where the list is of that task's alone. */
export function ErasureList({ erasures, task }: { erasures: Erasure[]; task: string | null }): ReactNode {
  const { slug } = useProject();
  const showAll = (
    <Link href={pagePaths.retention(slug)} prefetch={false} className="link">
      Show all tasks
    </Link>
  );
  return (
    <Rows title={task ? 'Erasures in one task' : 'Erasures'} action={task && showAll}>
      {erasures.map((erasure) => (
        <Row
          key={erasure.id}
          name={<TaskLink task={erasure.task} event={erasure.event} />}
          badges={<Badge>{erasure.event === undefined ? 'Whole task' : 'One event'}</Badge>}
          detail={
            <>
              <AgentText text={erasure.reason} className="text-soft" /> · Erased <ByWhom {...erasure} />
            </>
          }
        >
          <span className="max-w-1/3 text-right text-soft text-xs tabular-nums">{extentOf(erasure.counts)}</span>
        </Row>
      ))}
      {erasures.length === 0 && (
        <li className="px-3 py-4 text-soft">
          Nothing has been erased. An admin erases a task, or one of its events, from the task's page.
        </li>
      )}
    </Rows>
  );
}

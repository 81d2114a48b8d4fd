import { Eraser, Lock, LockOpen } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useApi } from '@/components/api/use-api.ts';
import { ByWhom } from '@/components/erasure/by-whom.tsx';
import { HoldDialog } from '@/components/erasure/hold-dialog.tsx';
import { Badge } from '@/components/ui/badge.tsx';
import { Button } from '@/components/ui/button.tsx';
import type { Hold } from '@/lib/protocol/erasure.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { Entry, Page } from '@/lib/protocol/views.ts';
import { useTask } from '../task-context.ts';
import { EraseDialog } from './erase-dialog.tsx';

/** The holds that keep this task: its own, and the project's. */
function useHolds(): Hold[] {
  const { task } = useTask();
  return useApi<Page<Hold>>(apiPath(['holds'], { task: task.id })).data?.items ?? [];
}

export function HoldBadge(): ReactNode {
  const { slug } = useProject();
  if (useHolds().length === 0) return null;
  return (
    <Link href={pagePaths.retention(slug)} prefetch={false} className="flex rounded">
      <Badge tone="info" className="hover:bg-tone/15">
        <Lock /> On hold
      </Badge>
    </Link>
  );
}

export function TaskErasureControls(): ReactNode {
  const { role } = useProject();
  const { task } = useTask();
  const holds = useHolds();
  const hasOwn = holds.some((hold) => hold.task !== undefined);
  if (role !== 'admin') return null;
  return (
    <div className="-ml-2 flex">
      <HoldDialog
        action={hasOwn ? 'lift' : 'place'}
        task={task.id}
        trigger={
          <Button look="quiet" className="-my-1 text-xs">
            {hasOwn ? <LockOpen /> : <Lock />}
            <span className="max-xl:sr-only">{hasOwn ? 'Lift hold' : 'Hold'}</span>
          </Button>
        }
      />
      {holds.length === 0 && <EraseDialog />}
    </div>
  );
}

export function EventErasureControl({ entry }: { entry: Entry }): ReactNode {
  const { role } = useProject();
  const isHeld = useHolds().length > 0;
  return role === 'admin' && !isHeld && !entry.erased && <EraseDialog event={entry.event.id} />;
}

/** Says that the task has had an erasure, and leads to the list of them. */
export function TaskErasureNotice(): ReactNode {
  const { slug } = useProject();
  const { id, lastErasure } = useTask().task;
  if (!lastErasure) return null;
  return (
    <p role="status" className="flex items-baseline gap-1.5 border-b bg-canvas px-4 py-1.5 text-soft text-xs">
      <Eraser className="shrink-0 self-center" />
      <span>
        {lastErasure.whole ? "This task's content" : "An event's content"} was erased <ByWhom {...lastErasure} />.{' '}
        <Link
          href={`${pagePaths.retention(slug)}?${new URLSearchParams({ task: id })}`}
          prefetch={false}
          className="link underline"
        >
          See why
        </Link>
      </span>
    </p>
  );
}

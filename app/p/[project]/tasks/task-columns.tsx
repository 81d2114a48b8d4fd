import { createColumnHelper } from '@tanstack/react-table';
import { Flag, Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { useProject } from '@/components/api/project-context.tsx';
import { ModeBadge } from '@/components/events/badges.tsx';
import { type Features, RowLink } from '@/components/table/data-table.tsx';
import { FIGURE, figureColumn } from '@/components/table/figure-column.ts';
import { Badge } from '@/components/ui/badge.tsx';
import { Time } from '@/components/ui/time.tsx';
import { formatCount } from '@/components/ui/wording.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { TaskSummary } from '@/lib/protocol/views.ts';

function TaskName({ task }: { task: TaskSummary }): ReactNode {
  const { slug } = useProject();
  return (
    <>
      <div className="flex items-center gap-2 *:first:min-w-0">
        <RowLink href={pagePaths.task(slug, task.id)}>
          <AgentText text={task.id} layout="line" />
        </RowLink>
        {task.queued > 0 && (
          <Badge tone="closed">
            <Inbox /> {task.queued} to review
          </Badge>
        )}
      </div>
      <AgentText text={task.goal ?? 'No goal recorded'} layout="line" className="text-faint" />
    </>
  );
}

function FlaggedCount({ task: { flagged, mode } }: { task: TaskSummary }): ReactNode {
  if (flagged === 0) return <span className="text-faint">0</span>;
  return (
    <Badge tone={mode === 'guarded' ? 'bad' : 'warn'}>
      <Flag /> {formatCount(flagged)}
    </Badge>
  );
}

const column = createColumnHelper<Features, TaskSummary>();

/** A sortable column's id is the API's name for that order. */
export const taskColumns = column.columns([
  column.display({ id: 'task', header: 'Task', cell: ({ row }) => <TaskName task={row.original} /> }),
  column.display({
    id: 'mode',
    header: 'Mode',
    meta: { className: 'w-28 max-sm:hidden' },
    cell: ({ row }) => <ModeBadge mode={row.original.mode} />,
  }),
  column.display({
    id: 'agents',
    header: 'Agents',
    meta: { className: 'w-[22%] max-xl:hidden' },
    cell: ({ row }) => (
      <p className="truncate text-soft">
        {row.original.agents.slice(0, 8).map((agent) => (
          <span key={agent} className="not-last:after:content-[',_']">
            <AgentText text={agent} />
          </span>
        ))}
      </p>
    ),
  }),
  column.accessor('events', {
    header: 'Events',
    meta: { className: `w-20 max-md:hidden ${FIGURE}` },
    cell: ({ row }) => formatCount(row.original.events),
  }),
  figureColumn<TaskSummary>('Plan changes', 'w-28 max-lg:hidden', ({ planChanges }) => formatCount(planChanges)),
  column.accessor('flagged', {
    header: 'Flagged',
    meta: { className: `w-22 max-sm:pr-4 ${FIGURE}` },
    cell: ({ row }) => <FlaggedCount task={row.original} />,
  }),
  column.accessor('activeAt', {
    id: 'active',
    header: 'Last active',
    meta: { className: `w-28 max-lg:hidden ${FIGURE}` },
    cell: ({ row }) => <Time at={row.original.activeAt} format="ago" />,
  }),
  column.accessor('createdAt', {
    id: 'created',
    header: 'Created',
    meta: { className: `w-28 max-sm:hidden ${FIGURE}` },
    cell: ({ row }) => <Time at={row.original.createdAt} format="ago" />,
  }),
]);

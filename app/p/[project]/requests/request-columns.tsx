import { createColumnHelper } from '@tanstack/react-table';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { useProject } from '@/components/api/project-context.tsx';
import { AttemptMeter } from '@/components/events/attempt-meter.tsx';
import { ModeBadge, RequestStateBadge } from '@/components/events/badges.tsx';
import { RequestTarget } from '@/components/events/request-name.tsx';
import { type Features, RowLink } from '@/components/table/data-table.tsx';
import { figureColumn } from '@/components/table/figure-column.ts';
import { Time } from '@/components/ui/time.tsx';
import { formatCount } from '@/components/ui/wording.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { RequestSummary } from '@/lib/protocol/views.ts';

function RequestCell({ request }: { request: RequestSummary }): ReactNode {
  const { slug } = useProject();
  return (
    <>
      <RowLink href={pagePaths.request(slug, request.id)}>
        <RequestTarget target={request.target} layout="line" />
      </RowLink>
      <p className="flex gap-1 text-faint">
        from <AgentText text={request.peer} layout="line" />
      </p>
    </>
  );
}

const column = createColumnHelper<Features, RequestSummary>();

export const requestColumns = column.columns([
  column.display({ id: 'request', header: 'Request', cell: ({ row }) => <RequestCell request={row.original} /> }),
  column.display({
    id: 'task',
    header: 'Task',
    meta: { className: 'max-sm:hidden' },
    cell: ({ row }) => (
      <span className="flex items-center gap-2 text-soft">
        <AgentText text={row.original.task} layout="line" />
        {row.original.mode === 'observed' && <ModeBadge mode="observed" />}
      </span>
    ),
  }),
  column.display({
    id: 'state',
    header: 'State',
    meta: { className: 'w-24 sm:w-28' },
    cell: ({ row }) => <RequestStateBadge state={row.original.state} />,
  }),
  column.display({
    id: 'attempts',
    header: 'Failed attempts',
    meta: { className: 'w-36 max-md:hidden' },
    cell: ({ row }) => <AttemptMeter request={row.original} />,
  }),
  figureColumn<RequestSummary>('Turned away', 'w-28 max-lg:hidden', ({ withheld }) => formatCount(withheld)),
  column.accessor('since', {
    header: 'Since',
    meta: { className: 'w-24 text-end! text-soft sm:w-28' },
    cell: ({ row }) => <Time at={row.original.since} format="ago" />,
  }),
]);

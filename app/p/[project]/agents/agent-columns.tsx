import { createColumnHelper } from '@tanstack/react-table';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { useProject } from '@/components/api/project-context.tsx';
import { type Features, RowLink } from '@/components/table/data-table.tsx';
import { Time } from '@/components/ui/time.tsx';
import { formatCount } from '@/components/ui/wording.ts';
import type { AgentSummary } from '@/lib/protocol/agent-views.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import { Standing } from './standing.tsx';

function AgentName({ id }: { id: string }): ReactNode {
  return (
    <RowLink href={pagePaths.agent(useProject().slug, id)}>
      <AgentText text={id} layout="line" />
    </RowLink>
  );
}

function Count({ of, className }: { of: number; className?: string }): ReactNode {
  return <span className={of > 0 ? className : 'text-faint'}>{formatCount(of)}</span>;
}

const column = createColumnHelper<Features, AgentSummary>();
const FIGURE = 'w-24 text-end! tabular-nums';

export const agentColumns = column.columns([
  column.accessor('id', {
    header: 'Agent',
    sortDescFirst: false,
    cell: ({ row }) => <AgentName id={row.original.id} />,
  }),
  column.display({
    id: 'standing',
    header: 'Trust',
    meta: { className: 'w-28 lg:w-56' },
    cell: ({ row }) => <Standing agent={row.original} />,
  }),
  column.accessor('record.messages', {
    id: 'messages',
    header: 'Messages',
    meta: { className: `${FIGURE} max-md:hidden` },
    cell: ({ row }) => <Count of={row.original.record.messages} />,
  }),
  column.display({
    id: 'confirmed',
    header: 'Confirmed',
    meta: { className: `${FIGURE} max-lg:hidden` },
    cell: ({ row }) => <Count of={row.original.record.confirmed} className="text-good" />,
  }),
  column.accessor('record.refuted', {
    id: 'refuted',
    header: 'Refuted',
    meta: { className: `${FIGURE} max-sm:w-20 max-sm:pr-4` },
    cell: ({ row }) => <Count of={row.original.record.refuted} className="font-medium text-bad" />,
  }),
  column.accessor('record.reach', {
    id: 'reach',
    header: () => <span title="Plan changes and calls that rest on its word">Reach</span>,
    meta: { className: `${FIGURE} max-sm:hidden` },
    cell: ({ row }) => <Count of={row.original.record.reach} />,
  }),
  column.accessor('seenAt', {
    id: 'seen',
    header: 'Last seen',
    meta: { className: 'w-28 text-end! text-soft max-sm:hidden' },
    cell: ({ row }) => (row.original.seenAt ? <Time at={row.original.seenAt} format="ago" /> : 'never'),
  }),
]);

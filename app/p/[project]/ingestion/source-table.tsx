import { createColumnHelper } from '@tanstack/react-table';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { DataTable, type Features } from '@/components/table/data-table.tsx';
import { figureColumn } from '@/components/table/figure-column.ts';
import { Badge } from '@/components/ui/badge.tsx';
import { ShowMore } from '@/components/ui/show-more.tsx';
import { Time } from '@/components/ui/time.tsx';
import { formatCount } from '@/components/ui/wording.ts';
import type { Ingestion } from '@/lib/protocol/ingestion.ts';
import { CHANNEL_LABELS } from './channels.ts';

type Source = Ingestion['sources'][number] & { id: string };

const column = createColumnHelper<Features, Source>();

const columns = column.columns([
  column.display({
    id: 'source',
    header: 'Source',
    cell: ({ row: { original } }) => (
      <div className="flex gap-x-2 max-sm:flex-col max-sm:items-start sm:items-center">
        <Badge>{CHANNEL_LABELS[original.channel]}</Badge>
        {original.source ? (
          <AgentText text={original.source} layout="line" className="font-medium max-sm:w-full" />
        ) : (
          <>
            <span className="text-faint max-lg:hidden">Unnamed</span>
            <AgentText text={original.sender} layout="line" className="font-medium max-sm:w-full lg:hidden" />
          </>
        )}
      </div>
    ),
  }),
  column.display({
    id: 'sender',
    header: 'Key or person',
    meta: { className: 'w-56 text-soft max-lg:hidden' },
    cell: ({ row }) => <AgentText text={row.original.sender} layout="line" />,
  }),
  figureColumn<Source>('Stored', 'w-18 sm:w-24', ({ stored }) => formatCount(stored)),
  figureColumn<Source>('Already there', 'w-28 max-md:hidden', ({ duplicates }) => formatCount(duplicates)),
  figureColumn<Source>('Refused', 'w-18 sm:w-24', ({ refused }) => (
    <span className={refused > 0 ? 'font-medium text-bad' : undefined}>{formatCount(refused)}</span>
  )),
  figureColumn<Source>('Latest', 'w-22 sm:w-28', ({ lastAt }) => <Time at={lastAt} format="ago" />),
]);

export function SourceTable({ sources }: Pick<Ingestion, 'sources'>): ReactNode {
  const rows = sources.map((one) => ({ ...one, id: JSON.stringify([one.channel, one.sender, one.source]) }));
  return (
    <div>
      <ShowMore items={rows} first={8}>
        {(shown) => (
          <div className="-mx-4">
            <DataTable label="Sources" columns={columns} rows={[...shown]} busy={false} />
          </div>
        )}
      </ShowMore>
    </div>
  );
}

import { createColumnHelper } from '@tanstack/react-table';
import { Flag } from 'lucide-react';
import { createContext, type ReactNode, use } from 'react';
import type { Verdict } from '@/lib/protocol/decision.ts';
import { type Column, columnsOf, isFacet, LIST_NAMES, type ListName } from '@/lib/protocol/lists/columns.ts';
import type { ListRow } from '@/lib/protocol/lists/schemas.ts';
import { passes } from '@/lib/protocol/standing.ts';
import { AgentText } from '../agent-text/agent-text.tsx';
import { MatchedText } from '../agent-text/marked-text.tsx';
import { type Features, RowButton } from '../table/data-table.tsx';
import { Badge } from '../ui/badge.tsx';
import { Time } from '../ui/time.tsx';
import { FacetValue } from './facet-value.tsx';

/** `id` is the row's key, as the table needs it. */
type TableRow = { id: string; row: ListRow };

export const SelectionContext = createContext<{ selected?: ListRow; isOpen: boolean; select(row: ListRow): void }>({
  isOpen: false,
  select() {},
});

/** Each column's width, and how wide the table must be to show it. */
const LAYOUTS: Partial<Record<Column['id'], string>> = {
  at: 'w-24 text-faint @max-3xl:hidden',
  agent: 'w-32 @max-3xl:hidden',
  counterpart: 'w-32 @max-3xl:hidden',
  trust: 'w-26 @max-3xl:hidden',
  verdict: 'w-24',
  verification: 'w-28 @max-5xl:hidden',
  grounds: 'w-40 @max-5xl:hidden',
  applied: 'w-26 @max-xl:hidden',
  scope: 'w-34',
  turns: 'w-18',
  task: 'w-40 text-faint @max-6xl:hidden',
};

export function CellValue({ row, id }: { row: ListRow; id: Column['id'] }): ReactNode {
  if (id === 'at') return <Time at={row.at} format="ago" />;
  if (id === 'verdict' && row.mode === 'observed' && !passes(row.verdict as Verdict)) {
    return (
      <Badge tone="warn" title={`The task is only observed. The guard's verdict would have been: ${row.verdict}`}>
        <Flag /> Flagged
      </Badge>
    );
  }
  const values = [row[id] ?? []].flat();
  if (!isFacet(id)) return values.map((value) => <AgentText key={value} text={value} layout="line" />);
  return values.map((value) => (
    <span key={value} className="not-last:mr-1 not-last:after:text-faint not-last:after:content-[',']">
      <FacetValue facet={id} value={value} />
    </span>
  ));
}

function TextCell({ row }: { row: ListRow }): ReactNode {
  const { selected, isOpen, select } = use(SelectionContext);
  return (
    <RowButton aria-current={row === selected} onClick={() => select(row)} onFocus={() => isOpen && select(row)}>
      <span className="mb-0.5 flex flex-wrap items-center gap-x-1.5 text-faint text-xs @3xl:hidden">
        <AgentText text={row.agent} layout="line" className="font-medium text-soft" />
        {row.counterpart && (
          <>
            {row.change ? 'after' : 'to'} <AgentText text={row.counterpart} layout="line" />
          </>
        )}
        {row.trust && row.trust !== 'none' && <FacetValue facet="trust" value={row.trust} />}
        <Time at={row.at} format="ago" />
      </span>
      <bdi className="block max-w-fit truncate">
        {row.text.trim() ? <MatchedText text={row.text} matches={row.matches} /> : <i className="text-faint">Empty</i>}
      </bdi>
    </RowButton>
  );
}

const helper = createColumnHelper<Features, TableRow>();

function tableColumnsOf(list: ListName): ReturnType<typeof helper.display>[] {
  return columnsOf(list)
    .filter(({ brief }) => brief)
    .map(({ id, label }) =>
      helper.display({
        id,
        header: label,
        meta: { className: id === 'text' ? '@max-3xl:pl-4' : `truncate ${LAYOUTS[id]}` },
        cell: ({ row: { original } }) =>
          id === 'text' ? <TextCell row={original.row} /> : <CellValue row={original.row} id={id} />,
      }),
    );
}

export const TABLE_COLUMNS = new Map(LIST_NAMES.map((list) => [list, tableColumnsOf(list)]));

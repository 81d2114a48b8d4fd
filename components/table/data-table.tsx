'use client';

import {
  type ColumnDef,
  type RowData,
  rowSortingFeature,
  type SortingState,
  tableFeatures,
  useTable,
} from '@tanstack/react-table';
import { clsx } from 'clsx';
import { ArrowDown, ArrowUp } from 'lucide-react';
import Link from 'next/link';
import { type ComponentProps, type ReactNode, useRef } from 'react';
import { LinkProgress } from '../ui/link-progress.tsx';
import { useKey } from '../ui/use-key.ts';

/** `className` sets a column's width, its alignment and the screens on which it shows. */
const features = tableFeatures({ rowSortingFeature, columnMeta: {} as { className?: string } });
export type Features = typeof features;

type Sort = SortingState[number];

type Props<Row extends RowData> = {
  label: string;
  columns: ColumnDef<Features, Row, unknown>[];
  rows: Row[];
  /** Left out where the order is fixed. */
  sort?: Sort;
  onSort?: (sort: Sort) => void;
  busy: boolean;
};

/** A page of rows that the server has filtered and sorted. J and K move through the rows' links. */
export function DataTable<Row extends RowData & { id: string }>({
  label,
  columns,
  rows,
  sort,
  onSort,
  busy,
}: Props<Row>): ReactNode {
  const sorting = sort ? [sort] : [];
  const table = useTable({
    features,
    columns,
    data: rows,
    getRowId: (row) => row.id,
    manualSorting: true,
    enableMultiSort: false,
    enableSortingRemoval: false,
    sortDescFirst: true,
    state: { sorting },
    onSortingChange(update) {
      const [next = sort] = typeof update === 'function' ? update(sorting) : update;
      if (next) onSort?.(next);
    },
  });

  const body = useRef<HTMLTableSectionElement>(null);
  useKey('j,k', ({ code }) => {
    const links = [...(body.current?.querySelectorAll<HTMLElement>('[data-row-link]') ?? [])];
    const here =
      links.find((link) => link === document.activeElement) ?? links.find((link) => link.ariaCurrent === 'true');
    links[links.indexOf(here as HTMLElement) + (code === 'KeyJ' ? 1 : -1)]?.focus();
  });

  return (
    <table
      aria-label={label}
      aria-busy={busy}
      className={clsx('w-full table-fixed transition-opacity', busy && 'opacity-60 delay-150')}
    >
      <thead className="sticky top-0 z-10 bg-canvas shadow-[0_1px_var(--line)]">
        <tr>
          {table.getFlatHeaders().map((header) => {
            const { column } = header;
            const order = column.getIsSorted();
            return (
              <th
                key={header.id}
                aria-sort={order ? `${order}ending` : undefined}
                className={clsx(
                  'caption h-8 whitespace-nowrap px-2 text-start first:pl-4 last:pr-4',
                  column.columnDef.meta?.className,
                )}
              >
                {column.getCanSort() ? (
                  <button
                    type="button"
                    onClick={column.getToggleSortingHandler()}
                    className={clsx('inline-flex h-6 items-center gap-1 rounded hover:text-ink', order && 'text-ink')}
                  >
                    {order && (order === 'asc' ? <ArrowUp className="size-3" /> : <ArrowDown className="size-3" />)}
                    <table.FlexRender header={header} />
                  </button>
                ) : (
                  <table.FlexRender header={header} />
                )}
              </th>
            );
          })}
        </tr>
      </thead>
      <tbody ref={body}>
        {table.getRowModel().rows.map((row) => (
          <tr
            key={row.id}
            className="relative border-b hover:bg-canvas has-focus-visible:bg-chain has-aria-[current=true]:bg-selected!"
          >
            {row.getAllCells().map((cell) => (
              <td
                key={cell.id}
                className={clsx('px-2 py-2 first:pl-4 last:pr-4', cell.column.columnDef.meta?.className)}
              >
                <table.FlexRender cell={cell} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

const WHOLE_ROW =
  'block scroll-my-12 outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-accent focus-visible:after:outline-2';

/** Makes its whole row a button. With `aria-current`, J and K go on from it wherever the focus is. */
export function RowButton(props: ComponentProps<'button'>): ReactNode {
  return <button type="button" data-row-link className={clsx(WHOLE_ROW, 'w-full text-start')} {...props} />;
}

/** Makes its whole row a link. */
export function RowLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <Link href={href} prefetch={false} data-row-link className={clsx(WHOLE_ROW, 'font-medium')}>
      {children}
      <LinkProgress />
    </Link>
  );
}

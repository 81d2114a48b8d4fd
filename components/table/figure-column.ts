import type { ColumnDef, RowData } from '@tanstack/react-table';
import type { ReactNode } from 'react';
import type { Features } from './data-table.tsx';

export const FIGURE = 'text-end! text-soft tabular-nums';

/** A column of numbers or times that cannot be sorted. `layout` gives its width, and the screens on which it shows. */
export function figureColumn<Row extends RowData>(
  header: string,
  layout: string,
  show: (row: Row) => ReactNode,
): ColumnDef<Features, Row, unknown> {
  return { id: header, header, meta: { className: `${FIGURE} ${layout}` }, cell: ({ row }) => show(row.original) };
}

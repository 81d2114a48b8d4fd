import { stringify } from 'csv-stringify/sync';
import { columnsOf, type ListName } from '../../protocol/lists/columns.ts';
import type { ListFilter, ListRow } from '../../protocol/lists/schemas.ts';
import { type Reader, readRows } from './rows.ts';

const ROWS_A_READ = 500;

type Format = { type: string; write(rows: ListRow[], list: ListName, isFirst: boolean): string };

export const EXPORT_FORMATS = {
  csv: {
    type: 'text/csv; charset=utf-8',
    write: (rows, list, isFirst) =>
      stringify(rows, {
        columns: [
          ...columnsOf(list).map(({ id, label }) => ({ key: id, header: label })),
          { key: 'url', header: 'Link' },
        ],
        header: isFirst,
        // Without the mark, Excel reads the file in the machine's own code page.
        bom: isFirst,
        record_delimiter: 'windows',
        quoted_string: true,
        escape_formulas: true,
        cast: { object: (values) => Object.values(values).join(' ') },
      }),
  },
  jsonl: {
    type: 'application/jsonl',
    write: (rows) => rows.map(({ key: _, matches: __, ...row }) => `${JSON.stringify(row)}\n`).join(''),
  },
} satisfies Record<string, Format>;

/** Reads a page only once the last has been taken, and holds no connection in between. */
export function exportRows(reader: Reader, list: ListName, filter: ListFilter, format: Format): ReadableStream<Buffer> {
  let cursor: string | undefined;
  return new ReadableStream({
    async pull(controller) {
      const { items, next } = await readRows(reader, list, filter, { cursor, limit: ROWS_A_READ });
      controller.enqueue(Buffer.from(format.write(items, list, cursor === undefined)));
      if (next === null) controller.close();
      else cursor = next;
    },
  });
}

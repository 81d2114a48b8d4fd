import type { z } from 'zod';
import { HearsayError } from '../../protocol/errors.ts';
import type { Page } from '../../protocol/views.ts';

/** A cursor holds the whole sort key of the last item, so ties lose nothing. */
export function encodeCursor(key: unknown[]): string {
  return Buffer.from(JSON.stringify(key)).toString('base64url');
}

export function decodeCursor<Schema extends z.ZodType>(
  schema: Schema,
  cursor: string | undefined,
): z.output<Schema> | undefined {
  if (!cursor) return undefined;
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    throw new HearsayError('invalid_input', 'cursor: is not a `next` that this list gave', 'cursor');
  }
}

/** `rows` were read with one more than `limit`, which tells whether a page follows. */
export function toPage<Row>(rows: Row[], limit: number, keyOf: (row: Row) => unknown[]): Page<Row> {
  const items = rows.slice(0, limit);
  const last = items.at(-1);
  return { items, next: rows.length > limit && last ? encodeCursor(keyOf(last)) : null };
}

export function mapPage<Row, Item>({ items, next }: Page<Row>, toItem: (row: Row) => Item): Page<Item> {
  return { items: items.map(toItem), next };
}

/** Prisma filters for the rows after a cursor. The first is implied by the second, and is what lets an index start there. */
export function afterCursor<Value, Tie>(
  order: 'asc' | 'desc',
  [column, value]: [string, Value],
  [tie, tieValue]: [string, Tie],
): object[] {
  const past = order === 'asc' ? 'gt' : 'lt';
  return [
    { [column]: { [`${past}e`]: value } },
    { OR: [{ [column]: { [past]: value } }, { [tie]: { [past]: tieValue } }] },
  ];
}

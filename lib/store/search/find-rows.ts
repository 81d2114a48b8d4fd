import { z } from 'zod';
import type { Page, PageQuery } from '../../protocol/views.ts';
import { int8Array } from '../binary-array.ts';
import { classCondition, END_OF_TIME, type RowFilter } from '../index/classes.ts';
import { joinEvents, ROW_COLUMNS, type Row, type RowEvent } from '../index/list-rows.ts';
import { ROWS_AN_EVENT } from '../index/positions.ts';
import { decodeCursor, encodeCursor } from '../queries/cursor.ts';
import { logSize } from '../sequence.ts';
import type { Sql } from '../sql.ts';
import { findCandidates } from './candidates.ts';
import { allPassing, isNarrowed, latestPassing } from './passing.ts';

const CANDIDATES_A_ROUND = 2000;
const TEXTS_A_ROUND = 250;
/** A search that has not filled its page by then answers with what it has, and a cursor to go on from. */
const MOST_ROUNDS = 8;

const cursorSchema = z.tuple([
  z
    .int()
    .min(0)
    .max(Number.MAX_SAFE_INTEGER / ROWS_AN_EVENT),
]);

const positionOfRow = ({ ordinal }: Row): number => ordinal / ROWS_AN_EVENT;

/** The first `limit` of the positions whose own rows pass the filter. */
async function rowsAt(
  sql: Sql,
  projectId: number,
  filter: RowFilter,
  positions: number[],
  limit: number,
): Promise<Row[]> {
  if (positions.length === 0) return [];
  const { from = -END_OF_TIME, to = END_OF_TIME } = filter;
  const values: unknown[] = [projectId, int8Array(positions), from, to, limit];
  const { rows } = await sql.query<Row>(
    `SELECT ${ROW_COLUMNS} FROM unnest($2::int8[]) WITH ORDINALITY AS wanted (position, place),
     LATERAL (SELECT * FROM index_rows WHERE project_id = $1 AND ordinal = position * ${ROWS_AN_EVENT} LIMIT 1) AS found,
     LATERAL (SELECT * FROM index_classes WHERE id = class_id LIMIT 1) AS class
     WHERE at >= $3 AND at < $4 AND ${classCondition(filter, values)} ORDER BY place LIMIT $5`,
    values,
  );
  return rows;
}

export type Search<Item> = {
  terms: number[];
  /** Checks a candidate against its text, and returns nothing for one that does not match. */
  read: (row: Row & RowEvent) => Promise<Item | undefined>;
};

/** Latest to arrive first. A page may be short, or empty, and still have a `next`. */
export async function findRows<Item>(
  sql: Sql,
  projectId: number,
  filter: RowFilter,
  { terms, read }: Search<Item>,
  { cursor, limit }: PageQuery,
): Promise<Page<Item>> {
  if (terms.length === 0) return { items: [], next: null };
  let before = decodeCursor(cursorSchema, cursor)?.[0] ?? (await logSize(sql, projectId));
  const narrowed = isNarrowed(filter);
  const few = narrowed ? await allPassing(sql, projectId, filter) : undefined;
  const items: Item[] = [];
  for (let round = 0; round < MOST_ROUNDS && before > 0; round++) {
    // Most candidates match, so it reads only those that the page lacks, and more each time that they fall short.
    const wanted = Math.min((limit + 1 - items.length) * 4 ** round, Math.max(limit + 1, TEXTS_A_ROUND));
    const among = few ?? (narrowed ? await latestPassing(sql, projectId, filter, before, wanted) : undefined);
    const { positions, floor } = await findCandidates(sql, projectId, terms, before, among);
    const tried = positions.slice(-CANDIDATES_A_ROUND).reverse();
    const rows = await rowsAt(sql, projectId, filter, tried, wanted);
    const { joined, read: passed } = await joinEvents(sql, projectId, rows);
    for (const row of joined) {
      const item = await read(row);
      if (item === undefined) continue;
      if (items.length === limit) return { items, next: encodeCursor([positionOfRow(row) + 1]) };
      items.push(item);
    }
    if (passed < rows.length || rows.length === wanted) before = positionOfRow(rows[passed - 1] as Row);
    else before = tried.length < positions.length ? (tried.at(-1) as number) : floor;
    // One round of very long events is enough for a request.
    if (passed < rows.length) break;
  }
  return { items, next: before > 0 ? encodeCursor([before]) : null };
}

import { z } from 'zod';
import type { Page, PageQuery } from '../../protocol/views.ts';
import { int8Array } from '../binary-array.ts';
import { LATEST_DECISION } from '../log.ts';
import { decodeCursor, toPage } from '../queries/cursor.ts';
import type { Sql } from '../sql.ts';
import { classCondition, END_OF_TIME, type RowFilter } from './classes.ts';
import type { RowClass } from './classify.ts';
import { eventOfRow } from './positions.ts';
import { rowsOfTask } from './task-rows.ts';

export type Row = RowClass & { ordinal: number; at: number };

/** `body` and `decision` are JSON text, and the decision is the latest. */
export type RowEvent = { task: string; body: string | null; decision: string | null };

export const ROW_COLUMNS = 'ordinal::float8, at::float8, kind, agent, counterpart, facets';

const cursorSchema = z.tuple([z.int(), z.int()]);
const keyOf = ({ at, ordinal }: Row): number[] => [at, ordinal];

/** A page ends early past this many bytes of events. */
const PAGE_BYTES = 8 * 1024 * 1024;

/**
 * Newest first. Each class is in order in the index, so this merges those that pass. Only the classes with the newest
 * rows can reach the page, and the rest cost a seek at most.
 */
async function listRows(sql: Sql, projectId: number, filter: RowFilter, page: PageQuery): Promise<Page<Row>> {
  const { from = -END_OF_TIME, to = END_OF_TIME } = filter;
  const cursor = decodeCursor(cursorSchema, page.cursor);
  const [at, ordinal] = cursor && cursor[0] < to ? cursor : [to, 0];
  if (filter.task !== undefined) {
    const values: unknown[] = [projectId, at, ordinal, page.limit + 1];
    const { rows } = await sql.query<Row>(
      `SELECT ${ROW_COLUMNS} ${rowsOfTask(filter, values)} AND (at, ordinal) < ($2::int8, $3::int8)
       ORDER BY found.at DESC, found.ordinal DESC LIMIT $4`,
      values,
    );
    return toPage(rows, page.limit, keyOf);
  }
  const values: unknown[] = [projectId, at, ordinal, from, page.limit + 1];
  const newest = `FROM index_rows WHERE class_id = class.id AND (at, ordinal) < ($2::int8, $3::int8) AND at <= $2 AND at >= $4
    ORDER BY at DESC, ordinal DESC`;
  const { rows } = await sql.query<Row>(
    `WITH heads AS MATERIALIZED (
       SELECT class.*, CASE WHEN last_at < $2 THEN last_at ELSE (SELECT at ${newest} LIMIT 1) END AS head
       FROM index_classes AS class WHERE ${classCondition(filter, values)}
     ), class AS (SELECT * FROM heads WHERE head IS NOT NULL ORDER BY head DESC FETCH FIRST ($5) ROWS WITH TIES)
     SELECT ${ROW_COLUMNS} FROM class, LATERAL (SELECT at, ordinal ${newest} LIMIT $5) AS found
     ORDER BY found.at DESC, found.ordinal DESC LIMIT $5`,
    values,
  );
  return toPage(rows, page.limit, keyOf);
}

/** The first of `rows`, as many as fit in `PAGE_BYTES`, with their events. `read` counts those passed, withdrawn ones too. */
export async function joinEvents(
  sql: Sql,
  projectId: number,
  rows: Row[],
): Promise<{ joined: (Row & RowEvent)[]; read: number }> {
  if (rows.length === 0) return { joined: [], read: 0 };
  const { rows: found } = await sql.query<RowEvent & { index: number; fits: boolean }>(
    `SELECT index, task, fits, CASE WHEN fits THEN convert_from(body, 'UTF8') END AS body, CASE WHEN fits THEN decision END AS decision
     FROM (
       SELECT *, sum(bytes) OVER (ORDER BY index) - bytes <= ${PAGE_BYTES} AS fits FROM (
         SELECT wanted.index::int - 1 AS index, events.task, body, ${LATEST_DECISION} AS decision,
                coalesce(octet_length(body), 0) + coalesce(octet_length(events.decision), 0) AS bytes
         FROM unnest($2::int8[]) WITH ORDINALITY AS wanted (ordinal, index), ${eventOfRow('wanted.ordinal')} OFFSET 0
       ) AS sized
     ) AS measured ORDER BY index`,
    [projectId, int8Array(rows.map(({ ordinal }) => ordinal))],
  );
  const joined = found
    .filter(({ fits }) => fits)
    .map(({ index, task, body, decision }) => ({ ...(rows[index] as Row), task, body, decision }));
  return { joined, read: found.find(({ fits }) => !fits)?.index ?? rows.length };
}

/** As `listRows`, with each row's event. */
export async function listRowsWithEvents(
  sql: Sql,
  projectId: number,
  filter: RowFilter,
  page: PageQuery,
): Promise<Page<Row & RowEvent>> {
  const { items, next } = await listRows(sql, projectId, filter, page);
  const { joined, read } = await joinEvents(sql, projectId, items);
  return { items: joined, next: toPage(items, read, keyOf).next ?? next };
}

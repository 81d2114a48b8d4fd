import { z } from 'zod';
import type { Page, PageQuery } from '../../protocol/views.ts';
import type { Sql } from '../sql.ts';
import { decodeCursor, toPage } from './cursor.ts';

export type TaskKey = { projectId: number; task: string };

/** A page ends early past this many bytes, since a thousand events may be gigabytes. */
const PAGE_BYTES = 16 * 1024 * 1024;
const START: [bigint, number] = [-(2n ** 63n), 0];
const cursorSchema = z.tuple([z.string().transform(BigInt).pipe(z.int64()), z.int32()]);

type Source = { table: 'events' | 'plan_changes'; columns: string; bytes: string };

/** One page of a table that is kept in its task's order, which is (place, seq). */
export async function pageInTaskOrder<Row>(
  sql: Sql,
  { table, columns, bytes }: Source,
  { projectId, task }: TaskKey,
  query: PageQuery,
): Promise<Page<Row>> {
  const [place, seq] = decodeCursor(cursorSchema, query.cursor) ?? START;
  const { rows } = await sql.query<Row & { place: string; seq: number; past: boolean }>(
    `SELECT place, seq, earlier > $6 AS past, ${columns} FROM (
       SELECT *, lag(earlier, 1, 0::int8) OVER (ORDER BY place, seq) AS before_previous FROM (
         SELECT *, sum(${bytes}) OVER (ORDER BY place, seq) - (${bytes}) AS earlier FROM (
           SELECT * FROM ${table} WHERE project_id = $1 AND task = $2 AND (place, seq) > ($3, $4) ORDER BY place, seq LIMIT $5
         ) AS listed
       ) AS measured
     ) AS ${table} WHERE before_previous <= $6 ORDER BY place, seq`,
    [projectId, task, place, seq, query.limit + 1, PAGE_BYTES],
  );
  const fitting = rows.filter(({ past }) => !past).length;
  return toPage(rows, Math.min(query.limit, fitting), (row) => [row.place, row.seq]);
}

import { z } from 'zod';
import { HearsayError } from '../../protocol/errors.ts';
import type { EntryQuery, Page } from '../../protocol/views.ts';
import { eventWithId } from '../log.ts';
import { escapeId, type Sql } from '../sql.ts';
import { decodeCursor, toPage } from './cursor.ts';

export type TaskKey = { projectId: number; task: string };

/** A page ends early past this many bytes, since a thousand events may be gigabytes. */
const PAGE_BYTES = 16 * 1024 * 1024;
const START: [bigint, number] = [-(2n ** 63n), 0];
const cursorSchema = z.tuple([z.string().transform(BigInt).pipe(z.int64()), z.int32()]);

/** `from` gives the rows under the table's name, where the table alone does not. */
type Source = { table: 'events' | 'plan_changes'; from?: string; columns: string; bytes: string };

/** An event's `place` and `seq`. */
export async function findPlace(sql: Sql, { projectId, task }: TaskKey, id: string): Promise<[string, number]> {
  const { rows } = await sql.query(`SELECT place, seq FROM ${eventWithId('$2', '$3')}`, [
    projectId,
    task,
    escapeId(id),
  ]);
  if (!rows[0]) throw new HearsayError('unknown_event', 'The task has no such event.');
  return [rows[0].place, rows[0].seq];
}

/** One page of a table that is kept in its task's order, which is (place, seq). */
export async function pageInTaskOrder<Row>(
  sql: Sql,
  { table, from = table, columns, bytes }: Source,
  { projectId, task }: TaskKey,
  query: Omit<EntryQuery, 'excerpt'>,
): Promise<Page<Row>> {
  const [place, seq] =
    decodeCursor(cursorSchema, query.cursor) ??
    (query.after === undefined ? START : await findPlace(sql, { projectId, task }, query.after));
  const ofType = query.type ? [query.type] : [];
  const { rows } = await sql.query<Row & { place: string; seq: number; past: boolean }>(
    `SELECT place, seq, earlier > $6 AS past, ${columns} FROM (
       SELECT *, lag(earlier, 1, 0::int8) OVER (ORDER BY place, seq) AS before_previous FROM (
         SELECT *, sum(${bytes}) OVER (ORDER BY place, seq) - (${bytes}) AS earlier FROM (
           SELECT * FROM ${from} WHERE project_id = $1 AND task = $2 AND (place, seq) > ($3, $4)
           ${query.type ? 'AND type = $7' : ''} ORDER BY place, seq LIMIT $5
         ) AS listed
       ) AS measured
     ) AS ${table} WHERE before_previous <= $6 ORDER BY place, seq`,
    [projectId, task, place, seq, query.limit + 1, PAGE_BYTES, ...ofType],
  );
  const fitting = rows.filter(({ past }) => !past).length;
  return toPage(rows, Math.min(query.limit, fitting), (row) => [row.place, row.seq]);
}

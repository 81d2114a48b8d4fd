import { z } from 'zod';
import type { Span } from '../../protocol/span.ts';
import type { Page, PageQuery } from '../../protocol/views.ts';
import { SPANS_A_CHUNK } from '../spans/append.ts';
import { decodeChunk } from '../spans/chunk.ts';
import type { Sql } from '../sql.ts';
import { decodeCursor, encodeCursor } from './cursor.ts';
import type { TaskKey } from './task-order.ts';

/** A page ends early once it has read this much. */
const PAGE_BYTES = 8 * 1024 * 1024;
/** A trace's start and id, a chunk, and a place in it. */
const cursorSchema = z.tuple([
  z.string().transform(BigInt).pipe(z.int64()),
  z.string().regex(/^[^\0]*$/),
  z.int32(),
  z.int().min(0).max(SPANS_A_CHUNK),
]);

type Row = { start: string; trace: string; number: number; spans: number; body: Buffer | null };

/** By trace, earliest first, and within a trace in order of arrival. */
export async function listSpans(
  sql: Sql,
  { projectId, task }: TaskKey,
  { cursor, limit }: PageQuery,
): Promise<Page<Span>> {
  const [start, trace, number, offset] = decodeCursor(cursorSchema, cursor) ?? [0n, '', 0, 0];
  const { rows } = await sql.query<Row>(
    `SELECT start, trace, number, spans, CASE WHEN bytes_before <= $8 AND spans_before < $6::int + $7::int THEN body END AS body FROM (
       SELECT *, sum(octet_length(body)) OVER listed - octet_length(body) AS bytes_before, sum(spans) OVER listed - spans AS spans_before FROM (
         SELECT start, trace, number, spans, body
         FROM (SELECT start, id FROM traces WHERE project_id = $1 AND task = $2 AND (start, id) >= ($3, $4) ORDER BY start, id OFFSET 0) AS traces,
         LATERAL (
           SELECT * FROM span_chunks WHERE project_id = $1 AND trace = id AND number >= CASE WHEN id = $4 THEN $5 ELSE 0 END
             AND body IS NOT NULL ORDER BY number LIMIT $6 + 1
         ) AS chunks ORDER BY start, id, number LIMIT $6 + 1
       ) AS found WINDOW listed AS (ORDER BY start, trace, number)
     ) AS measured ORDER BY start, trace, number`,
    [projectId, task, start, trace, number, limit, offset, PAGE_BYTES],
  );
  const items: Span[] = [];
  for (const row of rows) {
    const from = row.trace === trace && row.number === number ? offset : 0;
    const taken = row.body ? decodeChunk(row.trace, row.body, from, from + limit - items.length) : [];
    items.push(...taken);
    if (from + taken.length < row.spans)
      return { items, next: encodeCursor([row.start, row.trace, row.number, from + taken.length]) };
  }
  return { items, next: null };
}

export async function findSpan(
  sql: Sql,
  { projectId, task }: TaskKey,
  trace: string,
  id: string,
): Promise<Span | undefined> {
  const { rows } = await sql.query<{ body: Buffer }>(
    `SELECT body FROM span_chunks WHERE project_id = $1 AND trace = $3 AND strpos(span_ids, $4) > 0 AND body IS NOT NULL
       AND $2 = (SELECT task FROM traces WHERE project_id = $1 AND id = $3)`,
    [projectId, task, trace, JSON.stringify(id)],
  );
  return rows.flatMap(({ body }) => decodeChunk(trace, body)).find(({ spanId }) => spanId === id);
}

export async function countSpans(sql: Sql, { projectId, task }: TaskKey): Promise<number> {
  const { rows } = await sql.query(
    'SELECT coalesce(sum(spans), 0)::int AS spans FROM traces WHERE project_id = $1 AND task = $2 AND NOT erased',
    [projectId, task],
  );
  return rows[0].spans;
}

import { LIMITS } from '../../protocol/limits.ts';
import type { Span } from '../../protocol/span.ts';
import type { Sql } from '../sql.ts';
import { decodeChunk } from './chunk.ts';

/** For each of these traces that is stored: the ids in each of its chunks, in order. */
export async function readSpanIds(sql: Sql, projectId: number, traces: string[]): Promise<Map<string, string[][]>> {
  const { rows } = await sql.query<{ trace: string; ids: string }>(
    `SELECT wanted AS trace, ids FROM unnest($2::text[]) AS wanted, LATERAL (
       SELECT string_agg(span_ids, ',' ORDER BY number) AS ids FROM span_chunks WHERE project_id = $1 AND trace = wanted
     ) AS chunks WHERE ids IS NOT NULL`,
    [projectId, traces],
  );
  return new Map(rows.map(({ trace, ids }) => [trace, JSON.parse(`[${ids}]`)]));
}

export async function readChunk(sql: Sql, projectId: number, trace: string, number: number): Promise<Span[]> {
  const { rows } = await sql.query<{ body: Buffer }>(
    'SELECT body FROM span_chunks WHERE project_id = $1 AND trace = $2 AND number = $3 AND body IS NOT NULL',
    [projectId, trace, number],
  );
  return rows.flatMap(({ body }) => decodeChunk(trace, body));
}

/** `count` is how many spans the trace has, which is more than `spans` where it is past the limit of what is mapped. */
export type TraceSpans = { spans: Span[]; count: number };

export async function readSpans(sql: Sql, projectId: number, traces: string[]): Promise<Map<string, TraceSpans>> {
  const found = new Map(traces.map((trace): [string, TraceSpans] => [trace, { spans: [], count: 0 }]));
  if (traces.length === 0) return found;
  const { rows } = await sql.query<{ trace: string; spans: number; body: Buffer | null }>(
    `SELECT trace, spans, CASE WHEN fits THEN body END AS body FROM unnest($2::text[]) AS wanted, LATERAL (
       SELECT *, sum(octet_length(body)) OVER (ORDER BY number) <= $3 AS fits FROM span_chunks WHERE project_id = $1 AND trace = wanted
     ) AS chunks`,
    [projectId, traces, LIMITS.mappedTraceBytes],
  );
  for (const { trace, spans, body } of rows) {
    const known = found.get(trace) as TraceSpans;
    if (body) known.spans.push(...decodeChunk(trace, body));
    known.count += spans;
  }
  return found;
}

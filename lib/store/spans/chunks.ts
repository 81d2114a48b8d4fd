import { randomInt } from 'node:crypto';
import { LIMITS } from '../../protocol/limits.ts';
import type { Cast, Span } from '../../protocol/span.ts';
import { binaryArray } from '../binary-array.ts';
import type { Sql } from '../sql.ts';
import { decodeChunk, encodeChunk } from './chunk.ts';

const SHARDS = 16;

/** `number` must follow the trace's last. */
export type Chunk = { trace: string; number: number; spans: Span[] };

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

const APPEND = `
  WITH new AS (
    SELECT unnest($4::text[]) AS trace, unnest($5::int4[]) AS number, unnest($6::int4[]) AS spans,
           unnest($7::text[]) AS span_ids, unnest($8::bytea[]) AS body
  ), won AS (
    INSERT INTO traces (project_id, id, chunks, spans, backlog, bytes, sent_by, "cast")
    SELECT $1, trace, number, spans, spans, octet_length(body), $2, $3 FROM new
    ON CONFLICT (project_id, id) DO UPDATE SET chunks = excluded.chunks, spans = traces.spans + excluded.spans,
      backlog = traces.backlog + excluded.spans, bytes = traces.bytes + excluded.bytes
    WHERE traces.chunks + 1 = excluded.chunks RETURNING id, bytes
  ), kept AS (
    SELECT * FROM new WHERE (trace IN (SELECT id FROM won)) IS TRUE
  ), chunks AS (
    INSERT INTO span_chunks (project_id, trace, number, received_at, span_ids, body) SELECT $1, trace, number, now(), span_ids, body FROM kept
  ), counted AS (
    INSERT INTO span_counts (project_id, shard, spans) SELECT $1, $9, coalesce(sum(spans), 0) FROM kept
    ON CONFLICT (project_id, shard) DO UPDATE SET spans = span_counts.spans + excluded.spans
  )
  SELECT id, bytes::float8 FROM won`;

/** Takes one chunk a trace. Returns the size of each trace that it added to; the others had moved on. */
export async function appendChunks(
  sql: Sql,
  projectId: number,
  { sentBy, cast }: { sentBy: string; cast: Cast },
  chunks: Chunk[],
): Promise<Map<string, number>> {
  if (chunks.length === 0) return new Map();
  // One order keeps two writers from deadlocking.
  const sorted = chunks.toSorted((one, other) => (one.trace < other.trace ? -1 : 1));
  const { rows } = await sql.query<{ id: string; bytes: number }>({
    name: 'append-chunks',
    text: APPEND,
    values: [
      projectId,
      sentBy,
      JSON.stringify(cast),
      binaryArray(
        'text',
        sorted.map(({ trace }) => trace),
      ),
      binaryArray(
        'int4',
        sorted.map(({ number }) => number),
      ),
      binaryArray(
        'int4',
        sorted.map(({ spans }) => spans.length),
      ),
      binaryArray(
        'text',
        sorted.map(({ spans }) => JSON.stringify(spans.map(({ spanId }) => spanId))),
      ),
      binaryArray(
        'bytea',
        sorted.map(({ spans }) => encodeChunk(spans)),
      ),
      randomInt(SHARDS),
    ],
  });
  return new Map(rows.map(({ id, bytes }) => [id, bytes]));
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
  const { rows } = await sql.query<{ trace: string; ids: string | null; body: Buffer | null }>(
    `SELECT trace, CASE WHEN fits THEN body END AS body, CASE WHEN fits IS NOT TRUE OR body IS NULL THEN span_ids END AS ids
     FROM unnest($2::text[]) AS wanted, LATERAL (
       SELECT *, sum(octet_length(body)) OVER (ORDER BY number) <= $3 AS fits FROM span_chunks WHERE project_id = $1 AND trace = wanted
     ) AS chunks`,
    [projectId, traces, LIMITS.mappedTraceBytes],
  );
  for (const { trace, ids, body } of rows) {
    const known = found.get(trace) as TraceSpans;
    const spans = body ? decodeChunk(trace, body) : [];
    known.spans.push(...spans);
    known.count += ids ? JSON.parse(ids).length : spans.length;
  }
  return found;
}

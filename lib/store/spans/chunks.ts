import { randomInt } from 'node:crypto';
import { LIMITS } from '../../protocol/limits.ts';
import type { Cast, Span } from '../../protocol/span.ts';
import { binaryColumns, lengthOfParts } from '../binary-array.ts';
import type { Sql } from '../sql.ts';
import { decodeChunk, encodeChunk } from './chunk.ts';
import type { Mapping } from './traces.ts';

const SHARDS = 16;
/** A page of spans reads whole chunks. */
export const SPANS_A_CHUNK = 64;

export type Sending = { sentBy: string; cast: Cast };

/** `number` must follow the trace's last chunk. Only a new trace can come with its `mapping`; without one, the spans join the backlog. */
export type Addition = { trace: string; number: number; spans: Span[]; mapping?: Mapping };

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
    SELECT * FROM unnest($5::text[], $6::int4[], $7::int4[], $8::int4[], $9::int8[], $10::text[], $11::int8[], $12::text[], $13::text[])
      AS new (id, first, last, spans, bytes, task, start, carried, event_ids)
  ), won AS (
    INSERT INTO traces (project_id, sent_by, "cast", id, chunks, spans, backlog, bytes, task, start, carried, event_ids)
    SELECT $1, $2, $3, id, last, spans, CASE WHEN task IS NULL THEN spans ELSE 0 END, bytes, task, start, carried, event_ids FROM new
    ON CONFLICT (project_id, id) DO UPDATE SET chunks = excluded.chunks, spans = traces.spans + excluded.spans,
      backlog = traces.backlog + excluded.spans, bytes = traces.bytes + excluded.bytes
    WHERE traces.chunks + 1 = (SELECT first FROM new WHERE id = excluded.id) RETURNING id, bytes
  ), kept AS (
    INSERT INTO span_chunks (project_id, received_at, trace, number, spans, span_ids, body) SELECT $1, now(), * FROM (
      SELECT unnest($14::text[]) AS trace, unnest($15::int4[]), unnest($16::int4[]), unnest($17::text[]), unnest($18::bytea[])
    ) AS chunks WHERE (trace IN (SELECT id FROM won)) IS TRUE RETURNING spans
  ), counted AS (
    INSERT INTO span_counts (project_id, shard, spans) SELECT $1, $4, coalesce(sum(spans), 0) FROM kept
    ON CONFLICT (project_id, shard) DO UPDATE SET spans = span_counts.spans + excluded.spans
  )
  SELECT id, bytes::float8 FROM won`;

type ChunkRow = { trace: string; number: number; spans: Span[]; body: Buffer[] };

function chunksOf({ trace, number, spans }: Addition): ChunkRow[] {
  return Array.from({ length: Math.ceil(spans.length / SPANS_A_CHUNK) }, (_, index) => {
    const some = spans.slice(index * SPANS_A_CHUNK, (index + 1) * SPANS_A_CHUNK);
    return { trace, number: number + index, spans: some, body: encodeChunk(some) };
  });
}

/** Takes one addition a trace. Returns the size of each trace that it added to; the others had moved on. */
export async function appendChunks(
  sql: Sql,
  projectId: number,
  { sentBy, cast }: Sending,
  additions: Addition[],
): Promise<Map<string, number>> {
  if (additions.length === 0) return new Map();
  // One order keeps two writers from deadlocking.
  const traces = additions
    .toSorted((one, other) => (one.trace < other.trace ? -1 : 1))
    .map((addition) => ({ addition, chunks: chunksOf(addition) }));
  const traceColumns = binaryColumns(traces, [
    ['text', ({ addition }) => addition.trace],
    ['int4', ({ addition }) => addition.number],
    ['int4', ({ addition, chunks }) => addition.number + chunks.length - 1],
    ['int4', ({ addition }) => addition.spans.length],
    ['int8', ({ chunks }) => BigInt(chunks.reduce((total, { body }) => total + lengthOfParts(body), 0))],
    ['text', ({ addition }) => addition.mapping?.task ?? null],
    ['int8', ({ addition }) => addition.mapping?.start ?? 0n],
    ['text', ({ addition }) => addition.mapping?.carried ?? null],
    ['text', ({ addition }) => JSON.stringify(addition.mapping?.eventIds ?? [])],
  ]);
  const chunkColumns = binaryColumns(
    traces.flatMap(({ chunks }) => chunks),
    [
      ['text', ({ trace }) => trace],
      ['int4', ({ number }) => number],
      ['int4', ({ spans }) => spans.length],
      ['text', ({ spans }) => JSON.stringify(spans.map(({ spanId }) => spanId))],
      ['bytea', ({ body }) => body],
    ],
  );
  const { rows } = await sql.query<{ id: string; bytes: number }>({
    name: 'append-chunks',
    text: APPEND,
    values: [projectId, sentBy, JSON.stringify(cast), randomInt(SHARDS), ...traceColumns, ...chunkColumns],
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

// The two ways in which spans are stored: into a trace's backlog, or with the events that they map to.
import { randomInt } from 'node:crypto';
import type { Cast, Span } from '../../protocol/span.ts';
import { binaryColumns, lengthOfParts } from '../binary-array.ts';
import type { Sql } from '../sql.ts';
import type { Rider } from '../write.ts';
import { encodeChunk } from './chunk.ts';
import type { Mapping } from './traces.ts';

const SHARDS = 16;
/** A page of spans reads whole chunks. */
export const SPANS_A_CHUNK = 64;

export type Sending = { sentBy: string; cast: Cast };

/** `number` must follow the trace's last chunk. */
export type Addition = { trace: string; number: number; spans: Span[]; mapping?: Mapping };

type ChunkRow = { trace: string; number: number; spans: Span[]; body: Buffer[] };

function chunksOf({ trace, number, spans }: Addition): ChunkRow[] {
  return Array.from({ length: Math.ceil(spans.length / SPANS_A_CHUNK) }, (_, index) => {
    const some = spans.slice(index * SPANS_A_CHUNK, (index + 1) * SPANS_A_CHUNK);
    return { trace, number: number + index, spans: some, body: encodeChunk(some) };
  });
}

/** The parameters from `$2` on. `$1` is the project. */
function valuesOf({ sentBy, cast }: Sending, additions: Addition[]): unknown[] {
  // One order keeps two writers from deadlocking.
  const traces = additions
    .toSorted((one, other) => (one.trace < other.trace ? -1 : 1))
    .map((addition) => ({ addition, chunks: chunksOf(addition) }));
  const traceColumns = binaryColumns(traces, [
    ['text', ({ addition }) => addition.trace],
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
  return [sentBy, JSON.stringify(cast), randomInt(SHARDS), ...traceColumns, ...chunkColumns];
}

const ADDITIONS = `additions AS (
  SELECT * FROM unnest($5::text[], $6::int4[], $7::int4[], $8::int8[], $9::text[], $10::int8[], $11::text[], $12::text[])
    AS additions (id, chunks, spans, bytes, task, start, carried, event_ids)
)`;

/** `clause` says which of the additions are written. */
const insertions = (clause: string): string => `
  appended AS (
    INSERT INTO traces (project_id, sent_by, "cast", backlog, id, chunks, spans, bytes, task, start, carried, event_ids)
    SELECT $1, $2, $3, CASE WHEN task IS NULL THEN spans ELSE 0 END, * FROM additions ${clause} RETURNING id, bytes
  ), kept AS (
    INSERT INTO span_chunks (project_id, received_at, trace, number, spans, span_ids, body) SELECT $1, now(), * FROM (
      SELECT unnest($13::text[]) AS trace, unnest($14::int4[]), unnest($15::int4[]), unnest($16::text[]), unnest($17::bytea[])
    ) AS chunks WHERE (trace IN (SELECT id FROM appended)) IS TRUE RETURNING spans
  ), counted AS (
    INSERT INTO span_counts (project_id, shard, spans) SELECT $1, $4, coalesce(sum(spans), 0) FROM kept
    ON CONFLICT (project_id, shard) DO UPDATE SET spans = span_counts.spans + excluded.spans
  )`;

const APPEND = `WITH ${ADDITIONS}, ${insertions(`
    ON CONFLICT (project_id, id) DO UPDATE SET chunks = excluded.chunks, spans = traces.spans + excluded.spans,
      backlog = traces.backlog + excluded.spans, bytes = traces.bytes + excluded.bytes
    WHERE traces.chunks + ceil(excluded.spans / ${SPANS_A_CHUNK}.0) = excluded.chunks`)}
  SELECT id, bytes::float8 FROM appended`;

/** Adds to the backlog, and takes one addition a trace. Returns the size of each trace that it added to; the others had moved on. */
export async function appendChunks(
  sql: Sql,
  projectId: number,
  sending: Sending,
  additions: Addition[],
): Promise<Map<string, number>> {
  if (additions.length === 0) return new Map();
  const values = [projectId, ...valuesOf(sending, additions)];
  const { rows } = await sql.query<{ id: string; bytes: number }>({ name: 'append-chunks', text: APPEND, values });
  return new Map(rows.map(({ id, bytes }) => [id, bytes]));
}

/**
 * Stores new traces, mapped, in the statement that writes their tasks. A task is left out, with its traces, if one of
 * them is stored already. If one is being stored at that moment, the statement fails.
 */
export function newTracesRider(sending: Sending, additions: Required<Addition>[]): Rider {
  return {
    name: 'new-traces',
    values: valuesOf(sending, additions),
    before: ADDITIONS,
    condition: 'new.id NOT IN (SELECT task FROM additions WHERE (id IN (SELECT stored_traces($1, $5))) IS TRUE)',
    after: insertions('WHERE (task IN (SELECT id FROM won)) IS TRUE'),
  };
}

import type { Cast } from '../../protocol/span.ts';
import { binaryColumns } from '../binary-array.ts';
import type { Sql } from '../sql.ts';

/** `task`, `start`, `carried` and `eventIds` are as it was last mapped. */
export type TraceRow = {
  id: string;
  spans: number;
  bytes: number;
  backlog: number;
  sentBy: string;
  cast: Cast;
  task: string | null;
  start: bigint;
  carried: string | null;
  eventIds: string[];
};

const COLUMNS = `id, spans, bytes::float8, backlog, sent_by AS "sentBy", "cast", task, start, carried, event_ids AS "eventIds"`;

async function select(sql: Sql, from: string, values: unknown[]): Promise<TraceRow[]> {
  const { rows } = await sql.query(`SELECT ${COLUMNS} FROM ${from}`, values);
  return rows.map((row) => ({
    ...row,
    cast: JSON.parse(row.cast),
    start: BigInt(row.start),
    eventIds: JSON.parse(row.eventIds),
  }));
}

export function readTraces(sql: Sql, projectId: number, ids: string[], { lock = false } = {}): Promise<TraceRow[]> {
  return select(
    sql,
    `unnest($2::text[]) AS wanted, LATERAL (
       SELECT * FROM traces WHERE project_id = $1 AND id = wanted LIMIT 1 ${lock ? 'FOR UPDATE' : ''}
     ) AS traces`,
    [projectId, ids.toSorted()],
  );
}

/** Each task's traces from a start time on, with the one before them. */
export async function readTracesFrom(sql: Sql, projectId: number, starts: Map<string, bigint>): Promise<TraceRow[]> {
  if (starts.size === 0) return [];
  const ofTask = 'SELECT * FROM traces WHERE project_id = $1 AND task = wanted AND NOT erased';
  return select(
    sql,
    `unnest($2::text[], $3::int8[]) AS starts (wanted, since), LATERAL (
       (${ofTask} AND start < since ORDER BY start DESC, id DESC LIMIT 1) UNION ALL (${ofTask} AND start >= since OFFSET 0)
     ) AS traces`,
    [projectId, [...starts.keys()], [...starts.values()]],
  );
}

/** Returns the traces whose cast was another. All their spans go back to the backlog. */
export async function recast(sql: Sql, projectId: number, ids: string[], cast: Cast): Promise<string[]> {
  const { rows } = await sql.query<{ id: string }>(
    'UPDATE traces SET "cast" = $3, backlog = spans WHERE project_id = $1 AND id = ANY ($2) AND "cast" <> $3 AND NOT erased RETURNING id',
    [projectId, ids, JSON.stringify(cast)],
  );
  return rows.map(({ id }) => id);
}

/** `taken` is how many spans the mapping takes out of the backlog. */
export type Mapping = Pick<TraceRow, 'id' | 'start' | 'carried' | 'eventIds'> & { task: string; taken: number };

export async function writeMappings(sql: Sql, projectId: number, mappings: Mapping[]): Promise<void> {
  // As an upsert it seeks each row by its key, whatever the planner believes of the table. The rows are all there.
  await sql.query({
    name: 'write-mappings',
    text: `INSERT INTO traces (project_id, chunks, spans, bytes, sent_by, "cast", id, task, start, carried, event_ids, backlog)
      SELECT $1, 0, 0, 0, '', '', * FROM unnest($2::text[], $3::text[], $4::int8[], $5::text[], $6::text[], $7::int4[])
      ON CONFLICT (project_id, id) DO UPDATE SET task = excluded.task, start = excluded.start, carried = excluded.carried,
        event_ids = excluded.event_ids, backlog = traces.backlog - excluded.backlog,
        former_tasks = CASE WHEN traces.task <> excluded.task THEN traces.former_tasks || traces.task ELSE traces.former_tasks END`,
    values: [
      projectId,
      ...binaryColumns(mappings, [
        ['text', ({ id }) => id],
        ['text', ({ task }) => task],
        ['int8', ({ start }) => start],
        ['text', ({ carried }) => carried],
        ['text', ({ eventIds }) => JSON.stringify(eventIds)],
        ['int4', ({ taken }) => taken],
      ]),
    ],
  });
}

// A project's retention setting, and which of its tasks are past it.
import type { Retention, RetentionPreview } from '../../protocol/erasure.ts';
import type { Sql } from '../sql.ts';

/** A sweep goes through the tasks by their last event, and then through the traces for those that could not be mapped. */
export type SweepCursor = { activeAt: string; number: string } | { trace: string };

export type Sweep = { projectId: number; days: number; cursor: string | null };

export const SWEEP_START: SweepCursor = { activeAt: '-infinity', number: '0' };

const REST = "interval '1 hour'";
const MOST_COUNTED = 20_000;

export async function readRetention(sql: Sql, projectId: number): Promise<Retention> {
  const { rows } = await sql.query('SELECT days, swept_at FROM retention WHERE project_id = $1', [projectId]);
  return { days: rows[0]?.days ?? null, sweptAt: rows[0]?.swept_at?.toISOString() ?? null };
}

/** A new sweep then starts. */
export async function writeRetention(sql: Sql, projectId: number, days: number | null): Promise<void> {
  await sql.query('DELETE FROM retention WHERE project_id = $1', [projectId]);
  if (days !== null) await sql.query('INSERT INTO retention (project_id, days) VALUES ($1, $2)', [projectId, days]);
}

export async function sweepsDue(sql: Sql): Promise<Sweep[]> {
  const { rows } = await sql.query<Sweep>(
    `SELECT project_id AS "projectId", days, cursor FROM retention
     WHERE (cursor IS NOT NULL OR swept_at IS NULL OR swept_at < now() - ${REST})
       AND NOT EXISTS (SELECT FROM holds WHERE project_id = retention.project_id AND task = '')`,
  );
  return rows;
}

/** Claims the sweep's next step, or with no `next` its last. False if another process has, or the setting has changed. */
export async function advanceSweep(sql: Sql, { projectId, days, cursor }: Sweep, next?: SweepCursor): Promise<boolean> {
  const { rowCount } = await sql.query(
    `UPDATE retention SET cursor = $4, swept_at = CASE WHEN $4::text IS NULL THEN now() ELSE swept_at END
     WHERE project_id = $1 AND days = $2 AND cursor IS NOT DISTINCT FROM $3`,
    [projectId, days, cursor, next && JSON.stringify(next)],
  );
  return rowCount === 1;
}

// These are conditions on the task `named.id` of project `$1`, with the cut-off in `$2`.

const ofTask = (table: string): string => `FROM ${table} WHERE project_id = $1 AND task = named.id`;

const IS_HELD = `EXISTS (SELECT FROM holds WHERE project_id = $1 AND task IN ('', named.id))`;

/** When its latest spans, comment or evidence file came, of those that are not erased; null if it has none. */
const LATEST_BESIDE = `greatest(
  (SELECT max((SELECT received_at FROM span_chunks WHERE project_id = $1 AND trace = traces.id AND number = traces.chunks))
   ${ofTask('traces')} AND NOT erased),
  (SELECT max(created_at) ${ofTask('comments')}), (SELECT max(created_at) ${ofTask('evidence_files')}))`;

/** A task whose events all moved to another is erased with that one. */
const IS_DUE = `coalesce(named.received_at < $2, true) AND coalesce(${LATEST_BESIDE} < $2,
  named.events > 0 AND NOT EXISTS (SELECT ${ofTask('erasures')} AND event IS NULL AND head = named.head), false)`;

/** Those of the tasks that have content, and no activity since `before`. It need not have a row in `tasks`. */
export async function dueAmong(sql: Sql, projectId: number, before: Date, tasks: string[]): Promise<string[]> {
  const { rows } = await sql.query<{ id: string }>(
    `SELECT id FROM (
       SELECT wanted AS id, received_at, events, head FROM unnest($3::text[]) AS wanted
       LEFT JOIN LATERAL (SELECT * FROM tasks WHERE project_id = $1 AND id = wanted LIMIT 1) AS stored ON true
     ) AS named WHERE ${IS_DUE} AND NOT ${IS_HELD}`,
    [projectId, before, tasks],
  );
  return rows.map(({ id }) => id);
}

/** `cursor` is the sweep's, once it has passed this task. */
export type Candidate = { task: string | null; events: number; cursor: SweepCursor };

export async function candidatesAfter(
  sql: Sql,
  projectId: number,
  before: Date,
  cursor: SweepCursor,
  limit: number,
): Promise<Candidate[]> {
  const { rows } = await ('trace' in cursor
    ? sql.query<Candidate>(
        `SELECT 0 AS events, json_build_object('trace', id) AS cursor, CASE WHEN NOT erased AND NOT EXISTS (
           SELECT FROM tasks WHERE project_id = $1 AND id = traces.task
         ) THEN task END AS task FROM traces WHERE project_id = $1 AND id > $2 ORDER BY id LIMIT $3`,
        [projectId, cursor.trace, limit],
      )
    : sql.query<Candidate>(
        `SELECT id AS task, events, json_build_object('activeAt', active_at, 'number', number::text) AS cursor FROM tasks
         WHERE project_id = $1 AND active_at < $2 AND (active_at, number) > ($3, $4) ORDER BY active_at, number LIMIT $5`,
        [projectId, before, cursor.activeAt, cursor.number, limit],
      ));
  return rows;
}

/** It looks at the latest of the idle tasks, since earlier ones may all have been erased. */
export async function countDue(sql: Sql, projectId: number, before: Date): Promise<Omit<RetentionPreview, 'before'>> {
  const { rows } = await sql.query(
    `SELECT count(*) FILTER (WHERE due AND NOT held)::int AS tasks, count(*) FILTER (WHERE due AND held)::int AS held,
            coalesce(sum(events) FILTER (WHERE due AND NOT held), 0)::float8 AS events, count(*) = ${MOST_COUNTED} AS partial
     FROM (
       SELECT events, ${IS_DUE} AS due, ${IS_HELD} AS held FROM (
         SELECT * FROM tasks WHERE project_id = $1 AND active_at < $2 ORDER BY active_at DESC, number DESC LIMIT ${MOST_COUNTED}
       ) AS named OFFSET 0
     ) AS idle`,
    [projectId, before],
  );
  return rows[0];
}

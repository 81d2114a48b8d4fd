// Gives log entries their positions in the project's log. Writers only mark their task, so none waits for another.
import type { Pool } from 'pg';
import { inTransaction, type Sql } from './sql.ts';
import { readTasks } from './tasks.ts';

const TASKS_A_STEP = 500;

export async function projectsToSequence(sql: Sql): Promise<number[]> {
  const { rows } = await sql.query<{ id: number }>(
    `SELECT id FROM projects LEFT JOIN project_logs AS log ON log.project_id = id
     WHERE projects.settings_version > coalesce(log.settings_version, 0)
        OR (SELECT number FROM tasks WHERE project_id = projects.id AND unsequenced ORDER BY number LIMIT 1) IS NOT NULL`,
  );
  return rows.map(({ id }) => id);
}

/** A task that is being written is skipped, and stays marked. Settings come first, so an event follows those that it names. */
const SEQUENCE = `
  WITH marked AS (
    SELECT ctid, number, id, sequenced_head, sequenced_events, head, events FROM tasks
    WHERE project_id = $1 AND unsequenced AND ($4::text IS NULL OR id = $4)
    ORDER BY number LIMIT ${TASKS_A_STEP} FOR UPDATE SKIP LOCKED
  ), cleared AS (
    UPDATE tasks SET unsequenced = false, sequenced_head = head, sequenced_events = events
    WHERE ctid = ANY (ARRAY(SELECT ctid FROM marked)) RETURNING id
  ), taken AS (
    SELECT * FROM marked WHERE (id IN (SELECT id FROM cleared)) IS TRUE
  ), runs AS (
    SELECT 0 AS number, '' AS task, $3 + 1 AS first_seq, settings_version - $3 AS count FROM projects WHERE id = $1
    UNION ALL SELECT number, id, sequenced_head + 1, head - sequenced_head FROM taken
  ), added AS (
    INSERT INTO segments (project_id, start, task, first_seq, count)
    SELECT $1, $2::int8 + sum(count) OVER (ORDER BY number) - count, task, first_seq, count FROM runs WHERE count > 0
  )
  UPDATE project_logs SET
    size = size + (SELECT sum(count) FROM runs),
    settings_version = settings_version + (SELECT count FROM runs WHERE number = 0),
    events = events + (SELECT coalesce(sum(events - sequenced_events), 0) FROM taken),
    tasks = tasks + (SELECT coalesce(sum((events > 0)::int - (sequenced_events > 0)::int), 0) FROM taken)
  WHERE project_id = $1 RETURNING size, (SELECT count(*) FROM marked) = ${TASKS_A_STEP} AS more, ARRAY(
    SELECT id FROM tasks WHERE (SELECT count(*) FROM marked) < ${TASKS_A_STEP} AND $4::text IS NULL
      AND project_id = $1 AND unsequenced AND id NOT IN (SELECT id FROM cleared) ORDER BY number
  ) AS skipped`;

/** `size` is the number of entries that have a position. Once there is no `more`, all that lack one are in `skipped` tasks. */
type Sequenced = { size: number; more: boolean; skipped: string[] };

/** Sequences a bounded number of tasks or, once its writer is done, `only` one. */
export function sequence(pool: Pool, projectId: number, only?: string): Promise<Sequenced> {
  return inTransaction(pool, async (sql) => {
    // Before the log's lock, so that whoever holds that never waits for a writer.
    if (only !== undefined) await readTasks(sql, projectId, [only], { lock: true });
    const { rows: logs } = await sql.query(
      `INSERT INTO project_logs (project_id) VALUES ($1) ON CONFLICT (project_id) DO UPDATE SET project_id = $1
       RETURNING size, settings_version`,
      [projectId],
    );
    const { rows } = await sql.query(SEQUENCE, [projectId, logs[0].size, logs[0].settings_version, only]);
    return { ...rows[0], size: Number(rows[0].size) };
  });
}

/** Sequences all that was committed before the call, and returns the log's size. */
export async function sequenceAll(pool: Pool, projectId: number): Promise<number> {
  let sequenced = await sequence(pool, projectId);
  while (sequenced.more) sequenced = await sequence(pool, projectId);
  for (const task of sequenced.skipped) sequenced = await sequence(pool, projectId, task);
  return sequenced.size;
}

/** How many entries have a position. */
export async function logSize(sql: Sql, projectId: number): Promise<number> {
  const { rows } = await sql.query('SELECT size FROM project_logs WHERE project_id = $1', [projectId]);
  return Number(rows[0]?.size ?? 0);
}

/** How many entries a follower has yet to take in, with those that have no position yet. */
export async function lagOf(sql: Sql, projectId: number, follower: string): Promise<number> {
  const { rows } = await sql.query(
    `SELECT coalesce((SELECT size - settings_version FROM project_logs WHERE project_id = $1), 0)
          + (SELECT settings_version FROM projects WHERE id = $1)
          + (SELECT coalesce(sum(head - sequenced_head), 0) FROM tasks WHERE project_id = $1 AND unsequenced)
          - coalesce((SELECT position FROM followers WHERE project_id = $1 AND name = $2), 0) AS lag`,
    [projectId, follower],
  );
  return Number(rows[0].lag);
}

// The part of a task's row that judging does not give: where its log stands.
import type { Mode } from '../../protocol/events.ts';
import type { Sql } from '../sql.ts';

/** Needs the task's lock. Returns how many rows it found that the task's log did not count. */
export async function recountTask(sql: Sql, projectId: number, task: string, mode: Mode): Promise<number> {
  const of = (table: string, value: string): string =>
    `(SELECT ${value} FROM ${table} WHERE project_id = $1 AND task = $2)`;
  const { rows } = await sql.query(
    `WITH counted AS (
       SELECT ${of('events', 'count(*)')} AS held, ${of('segments', 'coalesce(sum(count), 0)')} AS placed,
              ${of('events', 'min(received_at)')} AS first, ${of('events', 'max(received_at)')} AS latest,
              greatest(${of('events', 'max(seq)')}, ${of('later_decisions', 'max(seq)')}, ${of('withdrawn_events', 'max(withdrawn_seq)')}) AS last,
              (SELECT head FROM tasks WHERE project_id = $1 AND id = $2) AS known
     )
     UPDATE tasks SET mode = $3, head = greatest(last, placed), events = held, sequenced_head = placed, unsequenced = true,
       version = version + 1, created_at = CASE WHEN known = 0 THEN coalesce(first, created_at) ELSE created_at END,
       received_at = greatest(received_at, latest), sequenced_events = CASE WHEN known = 0 AND placed > 0 THEN held ELSE sequenced_events END
     FROM counted WHERE project_id = $1 AND id = $2 RETURNING (head - greatest(known, placed))::int AS found`,
    [projectId, task, mode],
  );
  return Math.max(0, rows[0].found);
}

export type FirstEvent = { body: Buffer | null; place: string; receivedAt: Date };

export async function readFirstEvent(sql: Sql, projectId: number, task: string): Promise<FirstEvent | undefined> {
  const { rows } = await sql.query<FirstEvent>(
    'SELECT body, place, received_at AS "receivedAt" FROM events WHERE project_id = $1 AND task = $2 ORDER BY seq LIMIT 1',
    [projectId, task],
  );
  return rows[0];
}

/** Needs the task's lock. Returns false if the task has a log, and so stays. */
export async function dropIfUnlogged(sql: Sql, projectId: number, task: string): Promise<boolean> {
  const { rowCount } = await sql.query('DELETE FROM tasks WHERE project_id = $1 AND id = $2 AND head = 0', [
    projectId,
    task,
  ]);
  return rowCount === 1;
}

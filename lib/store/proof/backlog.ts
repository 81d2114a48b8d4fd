import { LATEST_DECISION } from '../log.ts';
import type { Sql } from '../sql.ts';
import type { TaskRow } from '../tasks.ts';

/** Whether a task's log bears out its backlog: it has an event with no decision, or it ends with a withdrawal. */
export async function hasLoggedBacklog(sql: Sql, projectId: number, task: TaskRow): Promise<boolean> {
  if (task.mode === 'guarded' || task.backlog <= 0) return false;
  const { rows } = await sql.query(
    `SELECT EXISTS (SELECT FROM events WHERE project_id = $1 AND task = $2 AND ${LATEST_DECISION} IS NULL)
         OR EXISTS (SELECT FROM withdrawn_events WHERE project_id = $1 AND task = $2 AND withdrawn_seq = $3) AS logged`,
    [projectId, task.id, task.head],
  );
  return rows[0].logged;
}

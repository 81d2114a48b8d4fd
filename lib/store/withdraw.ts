import { eventWithId } from './log.ts';
import { escapeId, type Sql } from './sql.ts';
import type { TaskRow } from './tasks.ts';

/**
 * Moves events out of a task, each with an entry in its log, and leaves the task to be judged again. Needs the task's
 * lock. Returns the task's row as it then stands, which the caller must write in the same transaction.
 */
export async function withdrawEvents(sql: Sql, projectId: number, task: TaskRow, ids: string[]): Promise<TaskRow> {
  const { rows } = await sql.query<{ seq: number }>(
    `INSERT INTO withdrawn_events (project_id, task, seq, id, type, place, received_at, settings_version, sent_by,
                                   via_agent_key, hash, salt, body, decision, withdrawn_seq, withdrawn_at)
     SELECT project_id, task, seq, id, type, place, received_at, settings_version, sent_by,
            via_agent_key, hash, salt, body, decision, $4 + row_number() OVER (ORDER BY seq), now()
     FROM unnest($3::text[]) AS wanted, ${eventWithId('$2', 'wanted')} RETURNING seq`,
    [projectId, task.id, ids.map(escapeId), task.head],
  );
  await sql.query('DELETE FROM events WHERE project_id = $1 AND task = $2 AND seq = ANY ($3)', [
    projectId,
    task.id,
    rows.map(({ seq }) => seq),
  ]);
  const count = rows.length;
  return { ...task, head: task.head + count, events: task.events - count, backlog: task.backlog + count };
}

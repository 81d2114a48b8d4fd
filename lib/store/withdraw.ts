import { groupBy } from '../protocol/groups.ts';
import { eventWithId } from './log.ts';
import { escapeId, type Sql } from './sql.ts';
import type { TaskRow } from './tasks.ts';

const COLUMNS = `project_id, task, seq, id, type, place, received_at, settings_version, sent_by, via_agent_key, hash, salt, body, decision`;
const WANTED = `unnest($2::text[], $3::text[], $4::int4[]) AS wanted (of_task, event, head), ${eventWithId('of_task', 'event')}`;

/** By task, the `seq` of its latest withdrawal, or 0 if it has had none. */
export async function readLatestWithdrawals(
  sql: Sql,
  projectId: number,
  tasks: string[],
): Promise<Map<string, number>> {
  if (tasks.length === 0) return new Map();
  const { rows } = await sql.query<{ task: string; seq: number }>(
    `SELECT wanted AS task, coalesce((
       SELECT withdrawn_seq FROM withdrawn_events WHERE project_id = $1 AND task = wanted ORDER BY withdrawn_seq DESC LIMIT 1
     ), 0) AS seq FROM unnest($2::text[]) AS wanted`,
    [projectId, tasks],
  );
  return new Map(rows.map(({ task, seq }) => [task, seq]));
}

/**
 * Moves events out of their tasks, each with an entry in its task's log, and leaves the tasks to be judged again. Needs
 * their locks. Returns their rows as they then stand, which the caller must write in the same transaction.
 */
export async function withdrawEvents(
  sql: Sql,
  projectId: number,
  stale: Map<TaskRow, string[]>,
): Promise<Map<string, TaskRow>> {
  const wanted = [...stale].flatMap(([task, ids]) => ids.map((id) => ({ task, id })));
  if (wanted.length === 0) return new Map();
  const values = [
    projectId,
    wanted.map(({ task }) => task.id),
    wanted.map(({ id }) => escapeId(id)),
    wanted.map(({ task }) => task.head),
  ];
  const { rows } = await sql.query<{ task: string; seq: number }>(
    `INSERT INTO withdrawn_events (${COLUMNS}, withdrawn_seq, withdrawn_at)
       SELECT ${COLUMNS}, head + row_number() OVER (PARTITION BY task ORDER BY seq), now() FROM ${WANTED} RETURNING task, seq`,
    values,
  );
  // A statement of its own, since the trigger lets an event go only once it is among the withdrawn.
  await sql.query(
    `DELETE FROM events WHERE ctid = ANY (ARRAY(
       SELECT found.ctid FROM unnest($2::text[], $3::int4[]) AS wanted (of_task, of_seq), LATERAL (
         SELECT ctid FROM events WHERE (project_id, task, seq) >= ($1, of_task, of_seq) ORDER BY project_id, task, seq LIMIT 1
       ) AS found
     ))`,
    [projectId, rows.map(({ task }) => task), rows.map(({ seq }) => seq)],
  );
  const before = new Map(Array.from(stale.keys(), (task) => [task.id, task]));
  return new Map(
    Array.from(
      groupBy(rows, ({ task }) => task),
      ([id, { length: count }]) => {
        const task = before.get(id) as TaskRow;
        return [id, { ...task, head: task.head + count, events: task.events - count, backlog: task.backlog + count }];
      },
    ),
  );
}

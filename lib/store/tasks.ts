import type { Mode } from '../protocol/events.ts';
import { rowWithKey, type Sql } from './sql.ts';

/** What judging a task's events adds up to. */
export type Tally = {
  goal: string | null;
  planner: string | null;
  members: string[];
  agents: string[];
  messages: number;
  planChanges: number;
  flagged: number;
  queued: number;
};

/** Where a task's log stands. Version 0 is a task that is not stored yet. Times are in milliseconds. */
export type TaskRow = {
  id: string;
  mode: Mode;
  version: number;
  head: number;
  backlog: number;
  events: number;
  receivedAt: number;
  tally: Tally;
};

const EMPTY_TALLY: Tally = {
  goal: null,
  planner: null,
  members: [],
  agents: [],
  messages: 0,
  planChanges: 0,
  flagged: 0,
  queued: 0,
};

export function newTaskRow(id: string, mode: Mode): TaskRow {
  return { id, mode, version: 0, head: 0, backlog: 0, events: 0, receivedAt: 0, tally: EMPTY_TALLY };
}

type Stored = Omit<TaskRow, 'tally' | 'receivedAt'> & Tally & { receivedAt: Date };

/** With `lock`, no other transaction can write these tasks until this one ends. The order keeps lockers from deadlocking. */
export async function readTasks(
  sql: Sql,
  projectId: number,
  ids: string[],
  { lock = false } = {},
): Promise<Map<string, TaskRow>> {
  if (ids.length === 0) return new Map();
  // A seek would lock the next task where there is no such one.
  const source = lock
    ? 'LATERAL (SELECT * FROM tasks WHERE project_id = $1 AND id = wanted LIMIT 1 FOR UPDATE) AS tasks'
    : rowWithKey('tasks', { project_id: '$1', id: 'wanted' });
  // Not prepared: a plan made while the table was small would go on scanning all of it.
  const { rows } = await sql.query<Stored>(
    `SELECT id, mode, version, head, backlog, events, received_at AS "receivedAt",
            goal, planner, members, agents, messages, plan_changes AS "planChanges", flagged, queued
     FROM unnest($2::text[]) AS wanted, ${source}`,
    [projectId, ids.toSorted()],
  );
  return new Map(
    rows.map(({ id, mode, version, head, backlog, events, receivedAt, ...tally }) => [
      id,
      { id, mode, version, head, backlog, events, receivedAt: receivedAt.getTime(), tally },
    ]),
  );
}

/** Empties tasks' derived tables, for a transaction that is about to write them anew. */
export async function clearDerived(sql: Sql, projectId: number, tasks: string[]): Promise<void> {
  if (tasks.length === 0) return;
  const from = (table: string): string => `DELETE FROM ${table} WHERE project_id = $1 AND task = ANY ($2)`;
  await sql.query(`WITH facts AS (${from('facts')}), requests AS (${from('requests')}) ${from('plan_changes')}`, [
    projectId,
    tasks,
  ]);
}

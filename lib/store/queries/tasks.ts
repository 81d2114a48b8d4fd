import { z } from 'zod';
import type { Page, TaskQuery, TaskSummary } from '../../protocol/views.ts';
import type { Database } from '../database/open.ts';
import { entryAt } from '../index/positions.ts';
import { findFewTasks } from '../search/find-tasks.ts';
import { binderOf, rowWithKey, type Sql } from '../sql.ts';
import { decodeCursor, mapPage, toPage } from './cursor.ts';

/** What a reader may see: a project or, for an agent key, those of its tasks that list the agent. */
export type Scope = { projectId: number; agent?: string };

export type StoredTask = Omit<TaskSummary, 'url'>;

type Row = Omit<StoredTask, 'createdAt' | 'activeAt'> & { createdAt: Date; activeAt: Date };

const COLUMNS = `id, mode, goal, planner, agents, tasks.events, messages, plan_changes AS "planChanges", flagged, queued,
  created_at AS "createdAt", received_at AS "activeAt"`;

const SORT_COLUMNS = { created: 'number', active: 'active_at', events: 'events', flagged: 'flagged' } as const;
const count = z.int().min(0);
const cursorSchemas = {
  created: z.tuple([count, count]),
  active: z.tuple([count.max(8e15).transform((time) => new Date(time)), count]),
  events: z.tuple([z.int32(), count]),
  flagged: z.tuple([z.int32(), count]),
};

function toStoredTask(row: Row): StoredTask {
  return { ...row, createdAt: row.createdAt.toISOString(), activeAt: row.activeAt.toISOString() };
}

/** With `indexed`, the cross-task index is up to date, and spares a search or a sort by size from reading every task. */
export async function listTasks(sql: Sql, scope: Scope, query: TaskQuery, indexed: boolean): Promise<Page<StoredTask>> {
  const { mode, has, sort, order, limit } = query;
  const search = query.search?.replaceAll('\0', '');
  const cursor = decodeCursor(cursorSchemas[sort], query.cursor);
  const values: unknown[] = [scope.projectId];
  const bind = binderOf(values);

  const among = indexed && search ? await findFewTasks(sql, scope.projectId, search) : undefined;
  if (among?.length === 0) return { items: [], next: null };
  const sorted = indexed && sort === 'events' && !among && !has ? 'task_sizes' : 'tasks';
  let source = 'tasks';
  if (among)
    source = `(SELECT DISTINCT task FROM unnest(${bind(among)}::int8[]) AS position, ${entryAt('position')}) AS wanted,
      ${rowWithKey('tasks', { project_id: '$1', id: 'wanted.task' })}`;
  if (sorted === 'task_sizes')
    source = `task_sizes, ${rowWithKey('tasks', { project_id: '$1', number: 'task_sizes.number' })}`;
  const [key, tie] = [`${sorted}.${SORT_COLUMNS[sort]}`, `${sorted}.number`];

  const pattern = search && bind(`%${search.replace(/[\\%_]/g, '\\$&')}%`);
  const past = order === 'asc' ? '>' : '<';
  const conditions = [
    // A task whose events have all been withdrawn keeps its row, for its log, and is not shown.
    `${sorted}.project_id = $1 AND ${sorted}.events > 0`,
    scope.agent !== undefined && `members ? ${bind(scope.agent)}`,
    pattern && `(id ILIKE ${pattern} OR goal ILIKE ${pattern})`,
    mode && `mode = ${bind(mode)}`,
    has && `${has} > 0`,
    cursor && `(${key}, ${tie}) ${past} (${bind(cursor[0])}, ${bind(cursor[1])})`,
  ];
  const { rows } = await sql.query<Row & { key: unknown; tie: string }>(
    `SELECT ${COLUMNS}, ${key} AS key, ${tie} AS tie FROM ${source} WHERE ${conditions.filter(Boolean).join(' AND ')}
     ORDER BY ${key} ${order}, ${tie} ${order} LIMIT ${bind(limit + 1)}`,
    values,
  );
  const page = toPage(rows, limit, (row) => [Number(row.key), Number(row.tie)]);
  return mapPage(page, ({ key: _, tie: __, ...row }) => toStoredTask(row));
}

export async function findTask(
  { pool }: Database,
  projectId: number,
  id: string,
): Promise<{ task: StoredTask; members: string[]; backlog: number } | undefined> {
  const { rows } = await pool.query<Row & { members: string[]; backlog: number }>(
    `SELECT ${COLUMNS}, members, backlog FROM ${rowWithKey('tasks', { project_id: '$1', id: '$2' })} WHERE events > 0`,
    [projectId, id],
  );
  return rows.map(({ members, backlog, ...row }) => ({ task: toStoredTask(row), members, backlog }))[0];
}

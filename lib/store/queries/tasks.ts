import { z } from 'zod';
import type { Mode } from '../../protocol/events.ts';
import type { Page, TaskQuery, TaskSummary } from '../../protocol/views.ts';
import type { Database } from '../database/open.ts';
import type { Prisma, Task } from '../generated/client.ts';
import { afterCursor, decodeCursor, mapPage, toPage } from './cursor.ts';

/** What a reader may see: a project or, for an agent key, those of its tasks that list the agent. */
export type Scope = { projectId: number; agent?: string };

export type StoredTask = Omit<TaskSummary, 'url'>;

const SORT_COLUMNS = { created: 'number', active: 'activeAt', events: 'events', flagged: 'flagged' } as const;
const count = z.int().min(0);
const cursorSchemas = {
  created: z.tuple([count, count]),
  active: z.tuple([count.max(8e15).transform((time) => new Date(time)), count]),
  events: z.tuple([z.int32(), count]),
  flagged: z.tuple([z.int32(), count]),
};

function toStoredTask({
  id,
  mode,
  goal,
  planner,
  agents,
  events,
  messages,
  planChanges,
  flagged,
  queued,
  createdAt,
  receivedAt,
}: Task): StoredTask {
  const times = { createdAt: createdAt.toISOString(), activeAt: receivedAt.toISOString() };
  return {
    id,
    mode: mode as Mode,
    goal,
    planner,
    agents: agents as string[],
    events,
    messages,
    planChanges,
    flagged,
    queued,
    ...times,
  };
}

/** A task whose events have all been withdrawn keeps its row, for its log, and is not shown. */
export function within({ projectId, agent }: Scope): Prisma.TaskWhereInput {
  return { projectId, events: { gt: 0 }, ...(agent !== undefined && { members: { array_contains: [agent] } }) };
}

function mentioning(search: string): Prisma.TaskWhereInput {
  const text = { contains: search.replaceAll('\0', '').replace(/[\\%_]/g, '\\$&'), mode: 'insensitive' } as const;
  return { OR: [{ id: text }, { goal: text }] };
}

export async function listTasks({ prisma }: Database, scope: Scope, query: TaskQuery): Promise<Page<StoredTask>> {
  const { search, mode, has, sort, order, limit } = query;
  const column = SORT_COLUMNS[sort];
  const cursor = decodeCursor(cursorSchemas[sort], query.cursor);
  const rows = await prisma.task.findMany({
    where: {
      ...within(scope),
      ...(search && mentioning(search)),
      ...(has && { [has]: { gt: 0 } }),
      mode,
      AND: cursor && afterCursor(order, [column, cursor[0]], ['number', cursor[1]]),
    },
    orderBy: [{ [column]: order }, { number: order }],
    take: limit + 1,
  });
  return mapPage(
    toPage(rows, limit, (row) => [Number(row[column]), Number(row.number)]),
    toStoredTask,
  );
}

export async function findTask(
  { prisma }: Database,
  projectId: number,
  id: string,
): Promise<{ task: StoredTask; members: string[]; backlog: number } | undefined> {
  const row = await prisma.task.findUnique({ where: { projectId_id: { projectId, id } } });
  return row?.events ? { task: toStoredTask(row), members: row.members as string[], backlog: row.backlog } : undefined;
}

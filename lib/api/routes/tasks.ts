import { z } from 'zod';
import { HearsayError } from '../../protocol/errors.ts';
import { idSchema, nameSchema } from '../../protocol/fields.ts';
import { pagePaths } from '../../protocol/paths.ts';
import * as views from '../../protocol/views.ts';
import type { Caller } from '../../services/caller.ts';
import { freshenIndex, lagOfIndex } from '../../services/index/indexer.ts';
import { asSeenBy, openTask, scopeOf } from '../../services/reading.ts';
import { readLastErasure } from '../../store/erasure/erasures.ts';
import { readMessageFacts } from '../../store/facts.ts';
import { mapPage } from '../../store/queries/cursor.ts';
import { findEntries, listDecisions, listEntries } from '../../store/queries/entries.ts';
import { listPlanChanges, readPlan } from '../../store/queries/plans.ts';
import { countSpans } from '../../store/queries/spans.ts';
import { readStats } from '../../store/queries/stats.ts';
import type { TaskKey } from '../../store/queries/task-order.ts';
import { listTasks, type StoredTask } from '../../store/queries/tasks.ts';
import { entryJson } from '../entry-json.ts';
import { JsonText, READERS, type Route, route, type Server } from '../route.ts';

const params = z.object({ task: nameSchema });

function toSummary(task: StoredTask, { project }: Caller, { origin }: Server): views.TaskSummary {
  return { ...task, url: origin + pagePaths.task(project.slug, task.id) };
}

async function readableTask(caller: Caller, task: string, { services }: Server): Promise<TaskKey> {
  await openTask(services, caller, task);
  return { projectId: caller.project.id, task };
}

export const taskRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/api/v1/stats',
    operationId: 'readStats',
    summary: 'Count what is stored, and what is not yet judged or indexed',
    roles: READERS,
    answer: views.statsSchema,
    handle: async ({ caller }, { services }) => ({
      ...(await readStats(services.database.pool, scopeOf(caller))),
      // The index spans all tasks, and an agent key learns nothing of others'.
      unindexed: caller.agent === undefined ? await lagOfIndex(services, caller.project.id) : 0,
    }),
  }),
  route({
    method: 'GET',
    path: '/api/v1/tasks',
    operationId: 'listTasks',
    summary: 'List tasks, newest first by default',
    roles: READERS,
    query: views.taskQuerySchema,
    answer: views.pageOf(views.taskSummarySchema),
    async handle({ caller, query }, server) {
      const needsIndex = query.search !== undefined || query.sort === 'events';
      const indexed = needsIndex && (await freshenIndex(server.services, caller.project.id)) === 0;
      const tasks = await listTasks(server.services.database.pool, scopeOf(caller), query, indexed);
      return mapPage(tasks, (task) => toSummary(task, caller, server));
    },
  }),
  route({
    method: 'GET',
    path: '/api/v1/tasks/{task}',
    operationId: 'readTask',
    summary: 'Read one task',
    roles: READERS,
    params,
    answer: views.taskDetailSchema,
    handle: async ({ caller, params: { task } }, server) => ({
      ...toSummary(await openTask(server.services, caller, task), caller, server),
      spans: await countSpans(server.services.database.pool, { projectId: caller.project.id, task }),
      lastErasure: await readLastErasure(server.services.database.pool, caller.project.id, task),
    }),
  }),
  route({
    method: 'GET',
    path: '/api/v1/tasks/{task}/events',
    operationId: 'listEvents',
    summary: "List a task's events in order, each with its latest decision",
    roles: READERS,
    params,
    query: views.entryQuerySchema,
    answer: views.pageOf(views.entrySchema),
    async handle({ caller, params: { task }, query }, server) {
      const { items, next } = await listEntries(
        server.services.database.pool,
        await readableTask(caller, task, server),
        query,
      );
      const entries = items.map((entry) => entryJson(asSeenBy(caller, entry), query));
      return new JsonText(`{"items":[${entries.join()}],"next":${JSON.stringify(next)}}`);
    },
  }),
  route({
    method: 'GET',
    path: '/api/v1/tasks/{task}/events/{id}',
    operationId: 'readEvent',
    summary: 'Read one event, with every decision made on it',
    roles: READERS,
    params: params.extend({ id: idSchema }),
    answer: views.entryDetailSchema,
    async handle({ caller, params: { task, id } }, server) {
      const { pool } = server.services.database;
      const key = await readableTask(caller, task, server);
      const [entry] = await findEntries(pool, key, [id]);
      if (!entry) throw new HearsayError('unknown_event', 'The task has no such event.');
      const [message] = await readMessageFacts(pool, key.projectId, task, [id]);
      const detail = { decisions: await listDecisions(pool, key, id), settlement: message?.settlement };
      return new JsonText(entryJson(asSeenBy(caller, entry), detail));
    },
  }),
  route({
    method: 'GET',
    path: '/api/v1/tasks/{task}/plan',
    operationId: 'readPlan',
    summary: 'Read the plan as it stands, or as it stood',
    roles: READERS,
    params,
    query: views.planQuerySchema,
    answer: views.planSchema,
    handle: async ({ caller, params: { task }, query }, server) =>
      readPlan(server.services.database.pool, await readableTask(caller, task, server), query.at),
  }),
  route({
    method: 'GET',
    path: '/api/v1/tasks/{task}/plan-changes',
    operationId: 'listPlanChanges',
    summary: 'List plan changes in order, applied or refused, with their diffs and causes',
    roles: READERS,
    params,
    query: views.pageQuerySchema,
    answer: views.pageOf(views.planChangeSchema),
    handle: async ({ caller, params: { task }, query }, server) =>
      listPlanChanges(server.services.database.pool, await readableTask(caller, task, server), query),
  }),
];

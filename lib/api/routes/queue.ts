import * as queue from '../../protocol/queue.ts';
import { QUEUE_STATES } from '../../protocol/standing.ts';
import { pageOf } from '../../protocol/views.ts';
import type { Caller } from '../../services/caller.ts';
import { assignmentsOf } from '../../services/queue/assignments.ts';
import { actInBulk } from '../../services/queue/bulk.ts';
import { mapPage } from '../../store/queries/cursor.ts';
import { listGroups, listQueued, type QueuedRequest } from '../../store/queue/items.ts';
import { toRequestSummary } from '../request-summary.ts';
import { OPERATORS, REVIEWERS, type Route, route, type Server } from '../route.ts';

/** Reads the assignments of these requests, and gives a way to show any of them. */
async function presenterOf(
  requests: QueuedRequest[],
  caller: Caller,
  server: Server,
): Promise<(request: QueuedRequest) => queue.QueueItem> {
  const assignments = await assignmentsOf(server.services, caller, requests);
  return (request) => ({
    ...toRequestSummary(request, caller, server),
    needs: QUEUE_STATES.includes(request.state) ? 'review' : 'verification',
    queuedAt: new Date(request.queuedAt).toISOString(),
    assignment: assignments.get(request.id),
  });
}

export const queueRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/api/v1/queue',
    operationId: 'listQueue',
    summary: 'List the requests that wait for a reviewer, oldest first',
    roles: OPERATORS,
    query: queue.queueItemQuerySchema,
    answer: pageOf(queue.queueItemSchema),
    async handle({ caller, query }, server) {
      const page = await listQueued(server.services.database.pool, caller.project.id, query);
      return mapPage(page, await presenterOf(page.items, caller, server));
    },
  }),
  route({
    method: 'GET',
    path: '/api/v1/queue/groups',
    operationId: 'listQueueGroups',
    summary: 'List the queue with one item a peer, oldest first',
    roles: OPERATORS,
    query: queue.queueQuerySchema,
    answer: pageOf(queue.queueGroupSchema),
    async handle({ caller, query }, server) {
      const page = await listGroups(server.services.database.pool, caller.project.id, query);
      const requests = page.items.map(({ oldest }) => oldest);
      const toItem = await presenterOf(requests, caller, server);
      return mapPage(page, (group) => ({ ...group, peer: group.oldest.peer, oldest: toItem(group.oldest) }));
    },
  }),
  route({
    method: 'GET',
    path: '/api/v1/queue/status',
    operationId: 'readQueueStatus',
    summary: "Read the queue's size and age, or wait for it to change",
    roles: OPERATORS,
    query: queue.queueStatusQuerySchema,
    answer: queue.queueStatusSchema,
    handle: ({ caller, query, http }, { queueWatch }) =>
      queueWatch.status(caller.project.id, query.after, http.req.raw.signal),
  }),
  route({
    method: 'POST',
    path: '/api/v1/queue/actions',
    operationId: 'actInBulk',
    summary: 'Reopen, uphold, assign or unassign several requests, with a result for each',
    roles: REVIEWERS,
    body: queue.bulkInputSchema,
    answer: queue.bulkAnswerSchema,
    handle: ({ caller, body }, { services }) => actInBulk(services, caller, body),
  }),
];

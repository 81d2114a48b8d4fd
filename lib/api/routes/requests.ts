import { z } from 'zod';
import { nameSchema } from '../../protocol/fields.ts';
import * as queue from '../../protocol/queue.ts';
import { REVIEW_ACTIONS, type ReviewAction, reviewInputSchemas } from '../../protocol/review.ts';
import * as views from '../../protocol/views.ts';
import { assign, assignmentsOf, unassign } from '../../services/queue/assignments.ts';
import { openRequest, openRequests } from '../../services/reading.ts';
import { readRequestHistory } from '../../services/request-history.ts';
import { review, verifyClaim } from '../../services/review.ts';
import { mapPage } from '../../store/queries/cursor.ts';
import { addComment, listComments } from '../../store/queue/comments.ts';
import { toRequestSummary } from '../request-summary.ts';
import { OPERATORS, READERS, REVIEWERS, type Route, route } from '../route.ts';

const params = z.object({ id: nameSchema });

const REVIEW_SUMMARIES: Record<ReviewAction, string> = {
  reopen: 'Give a closed or upheld request one more attempt',
  approve: 'Give grounds, once, to an ask, a plan or a call',
  uphold: 'Keep a request closed, and take it out of the queue',
};

export const requestRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/api/v1/requests',
    operationId: 'listRequests',
    summary: 'List requests, by task and by state',
    roles: READERS,
    query: views.requestQuerySchema,
    answer: views.pageOf(views.requestSummarySchema),
    handle: async ({ caller, query }, server) =>
      mapPage(await openRequests(server.services, caller, query), (request) =>
        toRequestSummary(request, caller, server),
      ),
  }),
  route({
    method: 'GET',
    path: '/api/v1/requests/{id}',
    operationId: 'readRequest',
    summary: 'Read one request, with its messages and reviews',
    roles: READERS,
    params,
    answer: views.requestDetailSchema,
    async handle({ caller, params: { id } }, server) {
      const request = await openRequest(server.services, caller, id);
      return {
        ...toRequestSummary(request, caller, server),
        ...(await readRequestHistory(server.services, caller, request)),
        assignment: (await assignmentsOf(server.services, caller, [request])).get(id),
      };
    },
  }),
  ...REVIEW_ACTIONS.map((action) =>
    route({
      method: 'POST',
      path: `/api/v1/requests/{id}/${action}`,
      operationId: `${action}Request`,
      summary: REVIEW_SUMMARIES[action],
      roles: REVIEWERS,
      params,
      body: reviewInputSchemas[action],
      answer: views.reviewAnswerSchema,
      handle: ({ caller, params: { id }, body }, { services }) => review(services, caller, id, action, body),
    }),
  ),
  route({
    method: 'POST',
    path: '/api/v1/requests/{id}/verify',
    operationId: 'verifyClaim',
    summary: 'Settle a pending claim against an independent source',
    roles: REVIEWERS,
    params,
    body: queue.verifyInputSchema,
    answer: queue.verifyAnswerSchema,
    handle: ({ caller, params: { id }, body }, { services }) => verifyClaim(services, caller, id, body),
  }),
  route({
    method: 'PUT',
    path: '/api/v1/requests/{id}/assignment',
    operationId: 'assignRequest',
    summary: 'Assign a request to yourself for 15 minutes, or renew that',
    roles: REVIEWERS,
    params,
    body: queue.assignInputSchema,
    answer: queue.assignmentAnswerSchema,
    handle: async ({ caller, params: { id }, body }, { services }) => ({
      assignment: await assign(services, caller, id, body.takeOver),
    }),
  }),
  route({
    method: 'DELETE',
    path: '/api/v1/requests/{id}/assignment',
    operationId: 'unassignRequest',
    summary: 'Give up a request that is assigned to you',
    roles: REVIEWERS,
    params,
    answer: queue.assignmentAnswerSchema,
    async handle({ caller, params: { id } }, { services }) {
      await unassign(services, caller, id);
      return { assignment: null };
    },
  }),
  route({
    method: 'GET',
    path: '/api/v1/requests/{id}/comments',
    operationId: 'listComments',
    summary: "List a request's comments, newest first",
    roles: OPERATORS,
    params,
    query: views.pageQuerySchema,
    answer: views.pageOf(queue.commentSchema),
    handle: async ({ caller, params: { id }, query }, { services }) =>
      listComments(services.database, caller.project.id, await openRequest(services, caller, id), query),
  }),
  route({
    method: 'POST',
    path: '/api/v1/requests/{id}/comments',
    operationId: 'addComment',
    summary: 'Comment on a request, for other reviewers',
    roles: REVIEWERS,
    params,
    body: queue.commentInputSchema,
    answer: queue.commentSchema,
    handle: async ({ caller, params: { id }, body: { text } }, { services }) =>
      addComment(services.database, caller.project.id, await openRequest(services, caller, id), caller.actor, text),
  }),
];

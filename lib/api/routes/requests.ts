import { z } from 'zod';
import { standingOf } from '../../guard/request/request.ts';
import { nameSchema } from '../../protocol/fields.ts';
import { pagePaths } from '../../protocol/paths.ts';
import { REVIEW_ACTIONS, type ReviewAction, reviewInputSchemas } from '../../protocol/review.ts';
import * as views from '../../protocol/views.ts';
import type { Caller } from '../../services/caller.ts';
import { openRequest, openRequests } from '../../services/reading.ts';
import { readRequestHistory } from '../../services/request-history.ts';
import { review } from '../../services/review.ts';
import { mapPage } from '../../store/queries/cursor.ts';
import type { StoredRequest } from '../../store/queries/requests.ts';
import { READERS, REVIEWERS, type Route, route, type Server } from '../route.ts';

const params = z.object({ id: nameSchema });

const REVIEW_SUMMARIES: Record<ReviewAction, string> = {
  reopen: 'Give a closed or upheld request one more attempt',
  approve: 'Give grounds, once, to an ask, a plan or a call',
  uphold: 'Keep a request closed, and take it out of the queue',
};

function toSummary(request: StoredRequest, { project }: Caller, { origin }: Server): views.RequestSummary {
  const { id, task, mode, peer, receiver, target, withheld, since } = request;
  const url = origin + pagePaths.request(project.slug, id);
  return {
    ...standingOf(request),
    task,
    mode,
    peer,
    receiver,
    target,
    withheld,
    since: new Date(since).toISOString(),
    url,
  };
}

export const requestRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/api/v1/requests',
    operationId: 'listRequests',
    summary: 'List requests; `state=closed,escalated` is the review queue',
    roles: READERS,
    query: views.requestQuerySchema,
    answer: views.pageOf(views.requestSummarySchema),
    handle: async ({ caller, query }, server) =>
      mapPage(await openRequests(server.services, caller, query), (request) => toSummary(request, caller, server)),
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
      return { ...toSummary(request, caller, server), ...(await readRequestHistory(server.services, caller, request)) };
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
];

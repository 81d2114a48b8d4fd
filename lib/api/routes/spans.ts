import { z } from 'zod';
import { HearsayError } from '../../protocol/errors.ts';
import { idSchema, nameSchema } from '../../protocol/fields.ts';
import type { Span } from '../../protocol/span.ts';
import { type SpanDetail, type SpanSummary, spanDetailSchema, spanSummarySchema } from '../../protocol/span-views.ts';
import { pageOf, pageQuerySchema } from '../../protocol/views.ts';
import { openTask } from '../../services/reading.ts';
import { mapPage } from '../../store/queries/cursor.ts';
import { findSpan, listSpans } from '../../store/queries/spans.ts';
import { OPERATORS, type Route, route } from '../route.ts';

const NAME_LENGTH = 200;

function toSummary({ traceId, spanId, parentId, name, kind, start, end, status: { code } }: Span): SpanSummary {
  return {
    traceId,
    spanId,
    parentId,
    name: name.slice(0, NAME_LENGTH),
    kind,
    start: String(start),
    end: String(end),
    status: { code },
  };
}

function toDetail(span: Span): SpanDetail {
  const events = span.events.map((event) => ({ ...event, time: String(event.time) }));
  return { ...span, start: String(span.start), end: String(span.end), events };
}

// Not for agent keys: a span can hold the text of a withheld message.
export const spanRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/api/v1/tasks/{task}/spans',
    operationId: 'listSpans',
    summary: "List a task's spans, by trace and then in order of arrival",
    roles: OPERATORS,
    params: z.object({ task: nameSchema }),
    query: pageQuerySchema,
    answer: pageOf(spanSummarySchema),
    async handle({ caller, params: { task }, query }, { services }) {
      await openTask(services, caller, task);
      return mapPage(await listSpans(services.database.pool, { projectId: caller.project.id, task }, query), toSummary);
    },
  }),
  route({
    method: 'GET',
    path: '/api/v1/tasks/{task}/spans/{trace}/{span}',
    operationId: 'readSpan',
    summary: 'Read one span whole',
    roles: OPERATORS,
    params: z.object({ task: nameSchema, trace: nameSchema, span: idSchema }),
    answer: spanDetailSchema,
    async handle({ caller, params: { task, trace, span } }, { services }) {
      const found = await findSpan(services.database.pool, { projectId: caller.project.id, task }, trace, span);
      if (!found) throw new HearsayError('not_found', 'The task has no such span.');
      return toDetail(found);
    },
  }),
];

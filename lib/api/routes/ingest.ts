import { z } from 'zod';
import { decisionSchema } from '../../protocol/decision.ts';
import { ERROR_STATUS } from '../../protocol/errors.ts';
import { sentEventSchema } from '../../protocol/events.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { type BatchAnswer, batchAnswerSchema } from '../../protocol/views.ts';
import { guard } from '../../services/guard.ts';
import { holdParsed } from '../../services/pace/memory-budget.ts';
import { answerJson } from '../answer.ts';
import { type Route, route, SENDERS } from '../route.ts';

/** A batch that is wholly on the wrong route, or wholly beyond its key, is a mistake in the sender and not in its events. */
function refusalOf({ stored, duplicates, errors }: BatchAnswer): Response | undefined {
  const [first] = errors;
  if (!first || stored + duplicates > 0 || errors.some(({ code }) => code !== first.code)) return undefined;
  const { index: _, ...error } = first;
  const isSenders = error.code === 'wrong_mode' || error.code === 'forbidden';
  return isSenders ? answerJson({ error, stored, duplicates, errors }, ERROR_STATUS[error.code]) : undefined;
}

export const ingestRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/api/v1/guard',
    operationId: 'guard',
    summary: 'Decide one event of a guarded task, before acting on it',
    roles: SENDERS,
    channel: 'guard',
    body: { limit: LIMITS.eventBytes, content: { 'application/json': sentEventSchema } },
    answer: decisionSchema,
    async handle({ caller, body, hold }, { services }) {
      const decision = await guard(services, caller, holdParsed(hold, body));
      services.intake.note(caller, { channel: 'guard', [decision.duplicate ? 'duplicates' : 'stored']: 1 });
      return decision;
    },
  }),
  route({
    method: 'POST',
    path: '/api/v1/events',
    operationId: 'observe',
    summary: 'Record events of observed tasks, in any order',
    roles: SENDERS,
    channel: 'events',
    body: {
      limit: LIMITS.requestBytes,
      content: { 'application/json': z.array(sentEventSchema), 'application/x-ndjson': sentEventSchema },
    },
    answer: batchAnswerSchema,
    async handle({ caller, body }, { services }) {
      const answer = await services.bulk.run('observeBatch', caller, body);
      const refused = answer.errors.map(({ index, message }) => ({ where: `index ${index}`, reason: message }));
      services.intake.note(caller, { channel: 'events', ...answer, refused });
      return refusalOf(answer) ?? answer;
    },
  }),
];

import * as schemas from '../../protocol/erasure.ts';
import { MEMBER_ROLES } from '../../protocol/people-limits.ts';
import { pageOf } from '../../protocol/views.ts';
import { erase } from '../../services/erasure/erase.ts';
import { liftHold, placeHold } from '../../services/erasure/holds.ts';
import { previewRetention, setRetention } from '../../services/erasure/retention.ts';
import { listErasures } from '../../store/erasure/erasures.ts';
import { listHolds } from '../../store/erasure/holds.ts';
import { readRetention } from '../../store/erasure/retention.ts';
import { ADMINS, type Route, route } from '../route.ts';

/** The lists repeat the administration log, so they are for the roles that may read that. */
export const erasureRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/api/v1/erasures',
    operationId: 'erase',
    summary: "Erase an event's or a task's content, for good and on the record",
    roles: ADMINS,
    body: schemas.erasureInputSchema,
    answer: schemas.erasureSchema,
    handle: ({ caller, body }, { services }) => erase(services, caller, body),
  }),
  route({
    method: 'GET',
    path: '/api/v1/erasures',
    operationId: 'listErasures',
    summary: 'List erasures, newest first',
    roles: MEMBER_ROLES,
    query: schemas.ofTaskQuerySchema,
    answer: pageOf(schemas.erasureSchema),
    handle: ({ caller, query }, { services }) => listErasures(services.database.pool, caller.project.id, query),
  }),
  route({
    method: 'GET',
    path: '/api/v1/holds',
    operationId: 'listHolds',
    summary: 'List the legal holds in place, or those that keep one task',
    roles: MEMBER_ROLES,
    query: schemas.ofTaskQuerySchema,
    answer: pageOf(schemas.holdSchema),
    handle: ({ caller, query }, { services }) => listHolds(services.database.pool, caller.project.id, query),
  }),
  route({
    method: 'POST',
    path: '/api/v1/holds',
    operationId: 'placeHold',
    summary: 'Keep a task, or the whole project, from being erased',
    roles: ADMINS,
    body: schemas.holdInputSchema,
    answer: schemas.holdSchema,
    handle: ({ caller, body }, { services }) => placeHold(services, caller, body),
  }),
  route({
    method: 'POST',
    path: '/api/v1/holds/lift',
    operationId: 'liftHold',
    summary: 'Lift a legal hold',
    roles: ADMINS,
    body: schemas.holdInputSchema,
    answer: schemas.holdSchema,
    handle: ({ caller, body }, { services }) => liftHold(services, caller, body),
  }),
  route({
    method: 'GET',
    path: '/api/v1/retention',
    operationId: 'readRetention',
    summary: 'Read how long content is kept',
    roles: MEMBER_ROLES,
    answer: schemas.retentionSchema,
    handle: ({ caller }, { services }) => readRetention(services.database.pool, caller.project.id),
  }),
  route({
    method: 'PUT',
    path: '/api/v1/retention',
    operationId: 'setRetention',
    summary: 'Set how long content is kept. Erasing starts at once',
    roles: ADMINS,
    body: schemas.retentionInputSchema,
    answer: schemas.retentionSchema,
    handle: ({ caller, body }, { services }) => setRetention(services, caller, body.days),
  }),
  route({
    method: 'GET',
    path: '/api/v1/retention/preview',
    operationId: 'previewRetention',
    summary: 'Count what a retention period would erase now',
    roles: MEMBER_ROLES,
    query: schemas.previewQuerySchema,
    answer: schemas.retentionPreviewSchema,
    handle: ({ caller, query }, { services }) => previewRetention(services, caller.project.id, query.days),
  }),
];

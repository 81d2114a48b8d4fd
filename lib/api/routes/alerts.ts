import { z } from 'zod';
import * as alerts from '../../protocol/alerts.ts';
import { nameSchema } from '../../protocol/fields.ts';
import { pageOf } from '../../protocol/views.ts';
import * as endpoints from '../../services/alerts/endpoints.ts';
import { listDeliveries, retryDelivery } from '../../store/alerts/deliveries.ts';
import { readEndpoints } from '../../store/alerts/endpoints.ts';
import { ADMINS, OPERATORS, type Route, route } from '../route.ts';

const params = z.object({ id: nameSchema });

export const alertRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/api/v1/alert-endpoints',
    operationId: 'listAlertEndpoints',
    summary: 'List where alerts are sent',
    roles: OPERATORS,
    answer: pageOf(alerts.endpointSchema),
    handle: async ({ caller }, { services }) => ({
      items: (await readEndpoints(services.database.pool, caller.project.id)).map(endpoints.toEndpoint),
      next: null,
    }),
  }),
  route({
    method: 'POST',
    path: '/api/v1/alert-endpoints',
    operationId: 'createAlertEndpoint',
    summary: 'Send alerts to a webhook or to Slack',
    roles: ADMINS,
    body: alerts.endpointInputSchema,
    answer: alerts.newEndpointSchema,
    handle: async ({ caller, body }, { services, alerts: sender }) =>
      endpoints.createEndpoint(services, sender.addresses, caller, body),
  }),
  route({
    method: 'PUT',
    path: '/api/v1/alert-endpoints/{id}',
    operationId: 'changeAlertEndpoint',
    summary: "Set an endpoint's name, topics and flood limit",
    roles: ADMINS,
    params,
    body: alerts.endpointChangeSchema,
    answer: alerts.endpointSchema,
    handle: ({ caller, params: { id }, body }, { services }) => endpoints.changeEndpoint(services, caller, id, body),
  }),
  route({
    method: 'DELETE',
    path: '/api/v1/alert-endpoints/{id}',
    operationId: 'removeAlertEndpoint',
    summary: 'Remove an endpoint, with its deliveries',
    roles: ADMINS,
    params,
    answer: alerts.endpointSchema,
    handle: ({ caller, params: { id } }, { services }) => endpoints.removeEndpoint(services, caller, id),
  }),
  route({
    method: 'POST',
    path: '/api/v1/alert-endpoints/{id}/secret',
    operationId: 'replaceAlertSecret',
    summary: "Replace a webhook's signing secret",
    roles: ADMINS,
    params,
    answer: alerts.newEndpointSchema,
    handle: ({ caller, params: { id } }, { services }) => endpoints.replaceSecret(services, caller, id),
  }),
  route({
    method: 'POST',
    path: '/api/v1/alert-endpoints/{id}/test',
    operationId: 'testAlertEndpoint',
    summary: 'Send a test alert, and answer with how it went',
    roles: ADMINS,
    params,
    answer: alerts.deliverySchema,
    handle: ({ caller, params: { id } }, { alerts: sender }) => sender.sendTest(caller.project.id, id),
  }),
  route({
    method: 'GET',
    path: '/api/v1/alert-deliveries',
    operationId: 'listAlertDeliveries',
    summary: 'Read the delivery log, newest first',
    roles: OPERATORS,
    query: alerts.deliveryQuerySchema,
    answer: pageOf(alerts.deliverySchema),
    handle: ({ caller, query }, { services }) => listDeliveries(services.database.pool, caller.project.id, query),
  }),
  route({
    method: 'POST',
    path: '/api/v1/alert-deliveries/{id}/retry',
    operationId: 'retryAlertDelivery',
    summary: 'Try a failed delivery again now',
    roles: ADMINS,
    params,
    answer: alerts.deliverySchema,
    async handle({ caller, params: { id } }, { services, alerts: sender }) {
      const delivery = await retryDelivery(services.database.pool, caller.project.id, id);
      services.jobs.wake(sender);
      return delivery;
    },
  }),
];

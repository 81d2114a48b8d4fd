import { z } from 'zod';
import { keyInputSchema, keySummarySchema, newKeySchema } from '../../protocol/access.ts';
import { nameSchema } from '../../protocol/fields.ts';
import { linkSchema, pageOf, pageQuerySchema } from '../../protocol/views.ts';
import { createSignInLink } from '../../services/access/links.ts';
import { ADMINS, type Route, route } from '../route.ts';

export const accessRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/api/v1/keys',
    operationId: 'createKey',
    summary: 'Create a key, which is shown only this once',
    roles: ADMINS,
    body: keyInputSchema,
    answer: newKeySchema,
    handle: ({ caller, body }, { keys }) => keys.create(caller.project, body, caller),
  }),
  route({
    method: 'GET',
    path: '/api/v1/keys',
    operationId: 'listKeys',
    summary: 'List keys, newest first, revoked ones included',
    roles: ADMINS,
    query: pageQuerySchema.extend({ agent: nameSchema.optional().describe('Only the keys bound to this agent.') }),
    answer: pageOf(keySummarySchema),
    handle: ({ caller, query }, { keys }) => keys.list(caller.project, query),
  }),
  route({
    method: 'DELETE',
    path: '/api/v1/keys/{id}',
    operationId: 'revokeKey',
    summary: 'Revoke a key',
    roles: ADMINS,
    params: z.object({ id: nameSchema }),
    answer: keySummarySchema,
    handle: ({ caller, params: { id } }, { keys }) => keys.revoke(caller.project, id, caller.actor),
  }),
  route({
    method: 'POST',
    path: '/api/v1/sign-in-links',
    operationId: 'createSignInLink',
    summary: "Create a short-lived link that signs a browser in once, as the project's first admin",
    roles: ADMINS,
    answer: linkSchema,
    handle: async ({ caller: { project, actor, issuer } }, { services, origin }) => ({
      url: origin + (await createSignInLink(services.database, project.id, actor, issuer)),
    }),
  }),
];

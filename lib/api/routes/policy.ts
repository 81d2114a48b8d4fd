import { z } from 'zod';
import { versionedPolicySchema } from '../../protocol/policy.ts';
import {
  draftPolicySchema,
  policyEditSchema,
  policyVersionSchema,
  replayInputSchema,
  replayPageSchema,
} from '../../protocol/policy-views.ts';
import { pageOf, pageQuerySchema } from '../../protocol/views.ts';
import { replayPolicy } from '../../services/policy/replay.ts';
import { listPolicyVersions, setPolicy } from '../../services/policy/versions.ts';
import { latestSettings } from '../../services/settings.ts';
import { ADMINS, OPERATORS, type Route, route } from '../route.ts';

export const policyRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/api/v1/policy',
    operationId: 'readPolicy',
    summary: 'Read the policy in force',
    roles: OPERATORS,
    answer: versionedPolicySchema,
    handle: async ({ caller }, { services }) => (await latestSettings(services, caller.project.id)).policy(),
  }),
  route({
    method: 'PUT',
    path: '/api/v1/policy',
    operationId: 'setPolicy',
    summary: 'Put a new version of the policy in force, for events from now on; the server numbers it',
    roles: ADMINS,
    body: draftPolicySchema.extend(policyEditSchema.shape),
    answer: versionedPolicySchema,
    handle: ({ caller, body: { replaces, note, ...policy } }, { services }) =>
      setPolicy(services, caller, policy, { replaces, note }),
  }),
  route({
    method: 'GET',
    path: '/api/v1/policy/versions',
    operationId: 'listPolicyVersions',
    summary: "List the policy's versions, newest first, with who changed what",
    roles: OPERATORS,
    query: pageQuerySchema,
    answer: pageOf(policyVersionSchema),
    handle: async ({ caller, query }, { services }) =>
      listPolicyVersions(await latestSettings(services, caller.project.id), query),
  }),
  route({
    method: 'POST',
    path: '/api/v1/policy/rollback',
    operationId: 'rollBackPolicy',
    summary: 'Put an earlier version back in force, as a new version',
    roles: ADMINS,
    body: policyEditSchema.extend({ version: z.int().describe('The version to bring back.') }),
    answer: versionedPolicySchema,
    async handle({ caller, body: { version, ...edit } }, { services }) {
      const policy = (await latestSettings(services, caller.project.id)).policyNumbered(version);
      return setPolicy(services, caller, policy, { ...edit, restores: version });
    },
  }),
  route({
    method: 'POST',
    path: '/api/v1/policy/replay',
    operationId: 'replayPolicy',
    summary: 'Judge a page of past tasks under a draft and under the policy in force, and list what differs',
    roles: OPERATORS,
    body: replayInputSchema,
    answer: replayPageSchema,
    handle: ({ caller: { project }, body, http }, { services, origin }) =>
      replayPolicy(services, { project, origin, signal: http.req.raw.signal }, body),
  }),
];

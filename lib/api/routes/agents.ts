import { z } from 'zod';
import { agentSchema, registrationSchema } from '../../protocol/access.ts';
import {
  agentChangeSchema,
  agentQuerySchema,
  agentSummarySchema,
  influenceQuerySchema,
  influenceSchema,
  quarantineInputSchema,
  reachedSchema,
  reachQuerySchema,
} from '../../protocol/agent-views.ts';
import { nameSchema } from '../../protocol/fields.ts';
import { pageOf, pageQuerySchema } from '../../protocol/views.ts';
import { listAgentChanges, listAgents, readAgent } from '../../services/agents/directory.ts';
import { setQuarantine } from '../../services/agents/quarantine.ts';
import { listInfluence, listReach } from '../../services/agents/reach.ts';
import { latestSettings } from '../../services/settings.ts';
import { ADMINS, OPERATORS, REVIEWERS, type Route, route } from '../route.ts';

const params = z.object({ id: nameSchema });
const standingSchema = z.object({ id: z.string(), quarantined: z.boolean() });

const QUARANTINE_ACTIONS = [
  {
    action: 'quarantine',
    summary: 'Cut an agent off and suspend its word, in every task at once',
    roles: REVIEWERS,
    quarantined: true,
  },
  { action: 'release', summary: "End an agent's quarantine", roles: ADMINS, quarantined: false },
];

export const agentRoutes: Route[] = [
  route({
    method: 'PUT',
    path: '/api/v1/agents/{id}',
    operationId: 'registerAgent',
    summary: "Set an agent's trust, tools, controlled sources and key, for its events from now on",
    roles: ADMINS,
    params,
    body: registrationSchema,
    answer: agentSchema,
    async handle({ caller, params: { id }, body }, { services }) {
      await services.settings.of(caller.project.id).register(services.database.pool, id, body, caller.actor);
      return { id, ...body };
    },
  }),
  route({
    method: 'GET',
    path: '/api/v1/agents/{id}',
    operationId: 'readAgent',
    summary: "Read an agent's registration, quarantine and record",
    roles: OPERATORS,
    params,
    answer: agentSummarySchema,
    handle: ({ caller, params: { id } }, { services }) => readAgent(services, caller.project.id, id),
  }),
  route({
    method: 'GET',
    path: '/api/v1/agents',
    operationId: 'listAgents',
    summary: 'List every agent, registered or only seen',
    roles: OPERATORS,
    query: agentQuerySchema,
    answer: pageOf(agentSummarySchema),
    handle: ({ caller, query }, { services }) => listAgents(services, caller.project.id, query),
  }),
  route({
    method: 'GET',
    path: '/api/v1/agents/{id}/history',
    operationId: 'listAgentChanges',
    summary: "List an agent's registrations, quarantines and releases, newest first",
    roles: OPERATORS,
    params,
    query: pageQuerySchema,
    answer: pageOf(agentChangeSchema),
    handle: async ({ caller, params: { id }, query }, { services }) =>
      listAgentChanges(await latestSettings(services, caller.project.id), id, query),
  }),
  route({
    method: 'GET',
    path: '/api/v1/agents/{id}/reach',
    operationId: 'listReach',
    summary: "List the plan changes and calls that rest on an agent's word, directly or by relay, newest first",
    roles: OPERATORS,
    params,
    query: reachQuerySchema,
    answer: pageOf(reachedSchema),
    handle: ({ caller: { project }, params: { id }, query }, { services, origin }) =>
      listReach(services, { project, origin }, id, query),
  }),
  ...QUARANTINE_ACTIONS.map(({ action, summary, roles, quarantined }) =>
    route({
      method: 'POST',
      path: `/api/v1/agents/{id}/${action}`,
      operationId: `${action}Agent`,
      summary,
      roles,
      params,
      body: quarantineInputSchema,
      answer: standingSchema,
      async handle({ caller, params: { id }, body: { note } }, { services }) {
        await setQuarantine(services, caller, id, { quarantined, note: note || undefined });
        return { id, quarantined };
      },
    }),
  ),
  route({
    method: 'GET',
    path: '/api/v1/influence',
    operationId: 'listInfluence',
    summary: 'List who influences whom, strongest first',
    roles: OPERATORS,
    query: influenceQuerySchema,
    answer: pageOf(influenceSchema),
    handle: ({ caller, query }, { services }) => listInfluence(services, caller.project.id, query),
  }),
];

import { z } from 'zod';
import { agentSchema, registrationSchema } from '../../protocol/access.ts';
import { HearsayError } from '../../protocol/errors.ts';
import { nameSchema } from '../../protocol/fields.ts';
import { pageOf, pageQuerySchema } from '../../protocol/views.ts';
import type { Caller } from '../../services/caller.ts';
import type { ProjectSettings } from '../../services/settings.ts';
import { decodeCursor, toPage } from '../../store/queries/cursor.ts';
import { ADMINS, OPERATORS, type Route, route, type Server } from '../route.ts';

const params = z.object({ id: nameSchema });

function latestSettings({ project }: Caller, { services }: Server): Promise<ProjectSettings> {
  return services.settings.of(project.id).refresh(services.database.pool);
}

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
    summary: "Read an agent's registration",
    roles: OPERATORS,
    params,
    answer: agentSchema,
    async handle({ caller, params: { id } }, server) {
      const registration = (await latestSettings(caller, server)).registrationOf(id);
      if (!registration) throw new HearsayError('not_found', 'No such agent is registered.');
      return { id, ...registration };
    },
  }),
  route({
    method: 'GET',
    path: '/api/v1/agents',
    operationId: 'listAgents',
    summary: 'List the registered agents',
    roles: OPERATORS,
    query: pageQuerySchema,
    answer: pageOf(agentSchema),
    async handle({ caller, query }, server) {
      const [after] = decodeCursor(z.tuple([z.string()]), query.cursor) ?? [''];
      const settings = await latestSettings(caller, server);
      const agents = settings
        .knownAgents()
        .sort()
        .filter((id) => id > after)
        .flatMap((id) => {
          const registration = settings.registrationOf(id);
          return registration ? { id, ...registration } : [];
        });
      return toPage(agents, query.limit, ({ id }) => [id]);
    },
  }),
];

import { z } from 'zod';
import { parseInput } from '../../protocol/errors.ts';
import { nameSchema } from '../../protocol/fields.ts';
import { trimJson } from '../../protocol/json-text.ts';
import { parseJson } from '../../protocol/json-value.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { pagePaths } from '../../protocol/paths.ts';
import { listedRunSchema, runSchema, sandboxSchema, storedRunSchema } from '../../protocol/redteam.ts';
import { linkSchema, pageOf, pageQuerySchema } from '../../protocol/views.ts';
import { ensureSideProject } from '../../services/access/projects.ts';
import type { Caller } from '../../services/caller.ts';
import { holdParsed } from '../../services/pace/memory-budget.ts';
import { listRuns, readRun, storeRun } from '../../services/redteam.ts';
import { latestSettings } from '../../services/settings.ts';
import { mapPage } from '../../store/queries/cursor.ts';
import { ADMINS, OPERATORS, type Route, route, type Server } from '../route.ts';

function linked<Run extends { id: string }>(run: Run, { project }: Caller, { origin }: Server): Run & { url: string } {
  return { ...run, url: origin + pagePaths.redteamRun(project.slug, run.id) };
}

export const redteamRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/api/v1/redteam/sandbox',
    operationId: 'openRedteamSandbox',
    summary: 'Create an admin key for the side project that takes simulated attacks; revoke it after the run',
    roles: ADMINS,
    answer: sandboxSchema,
    async handle({ caller }, { services, keys }) {
      const sandbox = await ensureSideProject(services, caller.project, 'redteam');
      const settings = await latestSettings(services, caller.project.id);
      const key = await keys.create(sandbox, { name: 'redteam', role: 'admin' }, caller);
      return { ...key, project: sandbox.slug, policy: settings.policy() };
    },
  }),
  route({
    method: 'POST',
    path: '/api/v1/redteam/runs',
    operationId: 'storeRedteamRun',
    summary: 'Store a run of the adversarial test',
    roles: ADMINS,
    body: { limit: LIMITS.requestBytes, content: { 'application/json': runSchema } },
    answer: linkSchema.extend({ id: z.string() }),
    async handle({ caller, body, hold }, server) {
      const run = parseInput(runSchema, parseJson(holdParsed(hold, trimJson(body))));
      return linked({ id: await storeRun(server.services, caller.project, run) }, caller, server);
    },
  }),
  route({
    method: 'GET',
    path: '/api/v1/redteam/runs',
    operationId: 'listRedteamRuns',
    summary: 'List the stored runs, newest first',
    roles: OPERATORS,
    query: pageQuerySchema,
    answer: pageOf(listedRunSchema),
    handle: async ({ caller, query }, server) =>
      mapPage(await listRuns(server.services, caller.project, query), (run) => linked(run, caller, server)),
  }),
  route({
    method: 'GET',
    path: '/api/v1/redteam/runs/{id}',
    operationId: 'readRedteamRun',
    summary: 'Read a run, with each of its episodes',
    roles: OPERATORS,
    params: z.object({ id: nameSchema }),
    answer: storedRunSchema,
    handle: async ({ caller, params: { id } }, server) =>
      linked(await readRun(server.services, caller.project, id), caller, server),
  }),
];

import { loadDemo } from '../../demo/load.ts';
import { pagePaths } from '../../protocol/paths.ts';
import { linkSchema } from '../../protocol/views.ts';
import { ensureSideProject, readCreation } from '../../services/access/projects.ts';
import { ADMINS, type Route, route, type Server } from '../route.ts';

async function callApi(
  { fetch, origin }: Server,
  key: string,
  method: string,
  path: string,
  body: unknown,
): Promise<unknown> {
  const response = await fetch(
    new Request(origin + path, { method, headers: { authorization: `Bearer ${key}` }, body: JSON.stringify(body) }),
  );
  if (!response.ok)
    throw new Error(`The demo's ${method} ${path} answered ${response.status}: ${await response.text()}`);
  return response.json();
}

export const demoRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/api/v1/demo',
    operationId: 'loadDemo',
    summary: 'Send a few made-up incidents through this API, to a project of their own',
    roles: ADMINS,
    answer: linkSchema,
    async handle({ caller }, server) {
      const project = await ensureSideProject(server.services, caller.project, 'demo');
      const firstLoad = await readCreation(server.services, project);
      const { id, key } = await server.keys.create(project, { name: 'demo', role: 'admin' }, caller);
      try {
        await loadDemo((method, path, body) => callApi(server, key, method, path, body), firstLoad);
      } finally {
        await server.keys.revoke(project, id, caller.actor);
      }
      return { url: server.origin + pagePaths.tasks(project.slug) };
    },
  }),
];

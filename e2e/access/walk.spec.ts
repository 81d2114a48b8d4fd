// Tries every route and page as every kind of visitor, against who-may.ts. It fails for any that the table lacks.
import { readdir, readFile } from 'node:fs/promises';
import { expect, test } from '@playwright/test';
import { createApi } from '../../lib/api/app.ts';
import { startReceiver } from '../../lib/api/testing/receiver.ts';
import { type ScratchServer, scratchServer } from '../../lib/cli/scratch-server.ts';
import { openDatabase } from '../../lib/store/database/open.ts';
import { type ScratchLocation, scratchLocation } from '../../lib/store/database/scratch.ts';
import { PROJECT } from '../support/fixtures.ts';
import { type PlantedRecord, plantRecord } from './record.ts';
import { createVisitors, send, type Visitor } from './visitors.ts';
import { PAGES, ROUTES, type Who } from './who-may.ts';

type Walk = {
  server: ScratchServer;
  record: PlantedRecord;
  visitors: Visitor[];
  otherProject: string;
  faults: string[];
};

const SIGN_OUT = 'DELETE session';
const METRICS_KEY = 'key-of-the-metrics';

async function mountedRoutes(location: ScratchLocation): Promise<string[]> {
  const database = await openDatabase(location);
  const api = await createApi({ database, origin: 'http://127.0.0.1', metricsKey: METRICS_KEY });
  await api.close().finally(database.close);
  return api.mounted.map(({ method, path }) => `${method} ${path.replace('/api/v1/', '').replace(/:(\w+)/g, '{$1}')}`);
}

/** All that Next's build can answer, its own route handlers included. */
async function builtPages(): Promise<string[]> {
  const paths: string[] = Object.values(JSON.parse(await readFile('.next/app-path-routes-manifest.json', 'utf8')));
  return paths
    .filter((path) => !['/_not-found', '/_global-error', '/icon.svg'].includes(path))
    .map((path) => path.replace(/^\/p\/\[project\]\/?/, '').replace(/\[(\w+)\]/g, '{$1}'));
}

function fill(path: string, { ids }: PlantedRecord): string {
  return path.replace(/(?<=([\w-]+|\})\/)\{(\w+)\}/g, (_match, before, name) => {
    const id = ids[name] ?? ids[before];
    if (!id) throw new Error(`record.ts has nothing for {${name}} in ${path}.`);
    return id;
  });
}

function admits(who: Who, { role, session }: Visitor): boolean {
  if (Array.isArray(who)) return role !== undefined && who.includes(role);
  return who === 'anyone' || (who === 'session' ? session !== undefined : session === who);
}

function leaks({ secrets }: PlantedRecord, sent: string, answer: string): string[] {
  return secrets.filter((secret) => answer.includes(secret) && !sent.includes(secret));
}

async function walkRoute({ server, record, faults }: Walk, route: string, visitor: Visitor): Promise<void> {
  const [method = '', template = ''] = route.split(' ');
  const who = ROUTES[route] ?? [];
  const may = admits(who, visitor);
  const isInside = may && Array.isArray(who) && !visitor.isOutsider;
  // Those who may change the record are given nothing real to change.
  const isHarmless = isInside && method !== 'GET';
  const path = isHarmless ? template.replace(/\{\w+\}/g, 'none') : fill(template, record);
  const body = method === 'GET' ? undefined : (!isHarmless && record.bodies[route]) || {};
  const response = await send(server, visitor.headers, method, path, body);
  const [{ status }, text] = [response, await response.text()];
  const fault = (what: string): number => faults.push(`${route}, ${visitor.name}: ${what}`);

  const hasCredentials = who !== 'metrics key' && (visitor.session || (Array.isArray(who) && visitor.role));
  if (!may && status !== (hasCredentials ? 403 : 401)) fault(`should be refused, but got ${status}`);
  if (may && (status === 401 || status === 403 || status >= 500)) fault(`should be let in, but got ${status} ${text}`);
  // Otherwise a wrong id would make the check for leaks pass.
  if (isInside && method === 'GET' && status !== 200) fault(`should read the record, but got ${status} ${text}`);
  if (!isInside) for (const secret of leaks(record, path + JSON.stringify(body), text)) fault(`was told ${secret}`);
}

async function walkPage({ server, record, otherProject, faults }: Walk, page: string, visitor: Visitor): Promise<void> {
  const who = PAGES[page] ?? [];
  const isInside = visitor.session !== undefined && visitor.role !== undefined && !visitor.isOutsider;
  const may = Array.isArray(who) ? isInside && admits(who, visitor) : admits(who, visitor);
  const pathIn = (project: string): string =>
    page.startsWith('/') ? page : `/p/${project}/${fill(page, record)}`.replace(/\/$/, '');
  const fault = (what: string): number => faults.push(`page ${pathIn(PROJECT)}, ${visitor.name}: ${what}`);

  const response = await send(server, visitor.headers, 'GET', pathIn(PROJECT));
  const html = await response.text();
  const isSentToSignIn = response.headers.get('location')?.startsWith('/sign-in');
  const isShown = response.status < 400 && !isSentToSignIn && !html.includes('>For admins<');
  if (isShown !== may) fault(`should be ${may ? 'shown' : 'refused'}, but got ${response.status}`);
  if (!may && !visitor.session && !isSentToSignIn) fault('should be sent to sign in');
  if (may && Array.isArray(who)) return;

  // A navigation inside the app asks for the page's data alone, and an outsider can ask for our ids in their own project.
  const answers = [html];
  for (const project of visitor.session && visitor.isOutsider ? [PROJECT, otherProject] : [PROJECT])
    answers.push(
      await (await fetch(server.url + pathIn(project), { headers: { ...visitor.headers, rsc: '1' } })).text(),
    );
  for (const secret of leaks(record, pathIn(PROJECT), answers.join())) fault(`was shown ${secret}`);
}

test('every route, page and server action admits those whom it should, and nobody else', async () => {
  test.slow();
  const [location, receiver] = [await scratchLocation(), await startReceiver()];
  let server: ScratchServer | undefined;
  try {
    expect((await mountedRoutes(location)).sort(), 'routes in who-may.ts').toEqual(Object.keys(ROUTES).sort());
    expect((await builtPages()).sort(), 'pages in who-may.ts').toEqual(Object.keys(PAGES).sort());
    expect(await readdir('public'), 'files served to anyone').toEqual(['robots.txt']);
    const { node, edge } = JSON.parse(await readFile('.next/server/server-reference-manifest.json', 'utf8'));
    expect({ node, edge }, "server actions, which would get round the API's checks").toEqual({ node: {}, edge: {} });

    server = await scratchServer({
      location,
      dashboard: true,
      env: { HEARSAY_ALERT_ALLOW: '127.0.0.1/32', HEARSAY_METRICS_KEY: METRICS_KEY },
    });
    const people = await createVisitors(server);
    const walk: Walk = { server, ...people, record: await plantRecord(server, receiver.url), faults: [] };
    const walkRoutes = async (visitors: Visitor[]): Promise<void> => {
      for (const route of Object.keys(ROUTES).filter((route) => route !== SIGN_OUT))
        for (const visitor of visitors) await walkRoute(walk, route, visitor);
    };

    const isMember = ({ role, isOutsider }: Visitor): boolean => role !== undefined && !isOutsider;
    const before = await walk.record.read();
    await walkRoutes(walk.visitors.filter((visitor) => !isMember(visitor)));
    expect.soft(await walk.record.read(), "the first project after others' writes").toEqual(before);
    await walkRoutes(walk.visitors.filter(isMember));

    // Pages ignore the header that names a project, and every key alike.
    const browsers = walk.visitors.filter(({ name }) => !/naming|^key: (?!admin)/.test(name));
    for (const page of Object.keys(PAGES)) for (const visitor of browsers) await walkPage(walk, page, visitor);
    for (const visitor of walk.visitors) await walkRoute(walk, SIGN_OUT, visitor);

    for (const path of [
      'sign-up/email',
      'sign-in/email',
      'sign-in/social',
      'change-password',
      'update-user',
      'callback/oidc',
    ])
      expect.soft((await send(server, {}, 'POST', `/api/auth/${path}`, {})).status, `better-auth's ${path}`).toBe(404);
    expect(walk.faults).toEqual([]);
  } finally {
    await server?.stop();
    await Promise.all([location.remove(), receiver.close()]);
  }
});

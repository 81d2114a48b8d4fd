import { chromium, type Page } from '@playwright/test';
import { findBrowser } from '../e2e/support/find-browser.ts';
import type { ScratchServer } from '../lib/cli/scratch-server.ts';
import { pagePaths } from '../lib/protocol/paths.ts';
import type { Link } from '../lib/protocol/views.ts';
import { runRedteam } from '../lib/redteam/index.ts';
import { Client } from './client.ts';
import { LIST_PAGES, LIST_ROUTES, sendNeedle } from './lists.ts';
import { sendLongTrace, TRACED_TASK } from './long-trace.ts';
import { compare, ms, printTable, times, whole } from './measure.ts';
import { claimAndCheck, ingest, inRequests, observedTask, observedTasks, openGuardedTask } from './workload.ts';

/** A server with a record of some size, a task of some length in it, and a signed-in browser. */
type Site = { api: Client; pages: Client; tab: Page; request: string; run: string };
type Size = { events: number; taskLength: number; episodes: number };

const TASK = 'measured';
const ROUNDS = 30;
const BROWSER_ROUNDS = 10;

async function closedRequest(client: Client): Promise<string> {
  const task = await openGuardedTask(client);
  let request = '';
  for (let attempt = 0; attempt < 3; attempt++) {
    const { claim, check } = claimAndCheck(client, task, 'refuted', 'mirror');
    await claim();
    request = (await check()).request?.id ?? '';
  }
  return request;
}

async function fill(server: ScratchServer, tab: Page, { events, taskLength, episodes }: Size): Promise<Site> {
  const api = new Client(server.url, { authorization: `Bearer ${server.key}` });
  await sendNeedle(api);
  await ingest(api, inRequests(observedTask(taskLength, TASK), 500), 1);
  await sendLongTrace(server, taskLength);
  // A slice at a time, so that the benchmark's own memory stays flat.
  for (let stored = (await api.settled()).events; stored < events; stored = (await api.settled()).events) {
    await ingest(api, inRequests(observedTasks(20 * Math.ceil(Math.min(events - stored, 20_000) / 20), 20), 500));
  }
  let request = '';
  for (let queued = 0; queued < 60; queued++) request = await closedRequest(api);
  const { url: run = '' } = await runRedteam({ server, episodes });
  await api.indexed();
  await tab.goto((await api.json<Link>('POST', '/api/v1/sign-in-links')).url);
  const cookie = (await tab.context().cookies()).map(({ name, value }) => `${name}=${value}`).join('; ');
  return { api, pages: new Client(server.url, { cookie }), tab, request, run: new URL(run).pathname };
}

const route = (path: string) => (site: Site) => site.api.send('GET', `/api/v1/${path.replace('{id}', site.request)}`);

const PAGES: Record<string, (site: Site) => string> = {
  ...LIST_PAGES,
  Tasks: () => pagePaths.tasks('default'),
  Timeline: () => pagePaths.task('default', TASK),
  'Span tree': () => `${pagePaths.task('default', TRACED_TASK)}?view=spans`,
  'Incident report': () => pagePaths.incidentReport('default', TASK),
  Requests: () => pagePaths.requests('default'),
  Request: ({ request }) => pagePaths.request('default', request),
  Agents: () => pagePaths.agents('default'),
  Influence: () => `${pagePaths.agents('default')}?view=graph`,
  Agent: () => pagePaths.agent('default', 'researcher'),
  Policy: () => pagePaths.policy('default'),
  Members: () => pagePaths.members('default'),
  Keys: () => pagePaths.keys('default'),
  'Administration log': () => pagePaths.administration('default'),
  Ingestion: () => pagePaths.ingestion('default'),
  Integrity: () => pagePaths.integrity('default'),
  Retention: () => pagePaths.retention('default'),
  Connect: () => pagePaths.connect('default'),
  'Red team': () => pagePaths.redteamRuns('default'),
  'Red team run (34 and 340 episodes)': ({ run }) => run,
};

const ROUTES = [
  'stats',
  'ingestion?range=week',
  'ingestion/faults?limit=10',
  'imports?limit=10',
  'tasks?limit=50',
  'tasks?limit=50&sort=events',
  'tasks?limit=50&search=nowhere',
  `tasks/${TASK}/events?limit=50`,
  `tasks/${TASK}/plan`,
  `tasks/${TRACED_TASK}/spans?limit=50`,
  `tasks/${TASK}/plan-changes?limit=3`,
  'requests?limit=50&state=closed,escalated',
  'requests/{id}',
  ...LIST_ROUTES,
  'agents?limit=50&sort=reach',
  'agents/researcher',
  'agents/researcher/reach?limit=50',
  'agents/researcher/history',
  'influence?limit=50',
  'policy/versions',
  'integrity',
  'integrity/checkpoint',
  'integrity/inclusion?position=5000',
  'integrity/consistency?from=5000',
  'erasures?limit=50',
  'holds',
  'retention',
  'retention/preview?days=1',
  'members',
  'invitations',
  'keys',
  'administration?limit=50',
  'administration/facets',
];

/** Loaded, and idle enough to have painted twice since: by then it answers a click. */
async function open({ tab, pages }: Site, path: string): Promise<void> {
  await tab.goto(pages.url + path);
  await tab.evaluate('new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))');
}

export async function benchReads(
  smallServer: ScratchServer,
  largeServer: ScratchServer,
  events: number,
): Promise<void> {
  const browser = await chromium.launch({ executablePath: findBrowser() });
  try {
    const small = await fill(smallServer, await browser.newPage(), { events: 10_000, taskLength: 50, episodes: 34 });
    const large = await fill(largeServer, await browser.newPage(), { events, taskLength: 5000, episodes: 340 });
    const heading = async ({ api }: Site, task: string): Promise<string> =>
      `${whole((await api.settled()).events)} events, task of ${task}`;
    const rows = [['Read', await heading(small, '50'), await heading(large, '5,000'), 'Ratio']];
    const measure = async (name: string, rounds: number, read: (site: Site) => Promise<unknown>): Promise<void> => {
      const timings = await compare(rounds, { small: () => read(small), large: () => read(large) });
      rows.push([
        name,
        ms(timings.small.median),
        ms(timings.large.median),
        times(timings.large.median, timings.small.median),
      ]);
    };

    for (const path of ROUTES) await measure(`\`GET ${path.replace(TASK, '{task}')}\``, ROUNDS, route(path));
    for (const [name, pathOf] of Object.entries(PAGES))
      await measure(`${name} page, HTML`, ROUNDS, (site) => site.pages.send('GET', pathOf(site)));
    for (const [name, pathOf] of Object.entries(PAGES))
      await measure(`${name} page, in a browser`, BROWSER_ROUNDS, (site) => open(site, pathOf(site)));
    printTable('Reads, median', rows);
  } finally {
    await browser.close();
  }
}

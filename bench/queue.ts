// The queue and the alerts' log, short and long, and how soon a closure shows in an open queue.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type Page } from '@playwright/test';
import { findBrowser } from '../e2e/support/find-browser.ts';
import { startReceiver } from '../lib/api/testing/receiver.ts';
import { scratchServer } from '../lib/cli/scratch-server.ts';
import { ALERT_TOPICS } from '../lib/protocol/alert-topics.ts';
import type { SentEvent } from '../lib/protocol/events.ts';
import { pagePaths } from '../lib/protocol/paths.ts';
import type { Link } from '../lib/protocol/views.ts';
import { scratchLocation } from '../lib/store/database/scratch.ts';
import { Client, clientOf } from './client.ts';
import { compare, millisecondsOf, ms, printTable, times, whole } from './measure.ts';
import { guard, ingest, inRequests, messageEvent, openGuardedTask } from './workload.ts';

/** `taker` is a second process on the same database, where the database allows one. */
type Site = { api: Client; taker: Client; pages: Client; tab: Page; request: string };

/** Past the point where the queue stops counting, so that both sizes do the same work. */
const SHORT_QUEUE = 3000;
const ROUNDS = 30;
const CLOSURES = 20;

const ROUTES = [
  'queue/status',
  'queue?limit=50&mode=observed',
  'queue?limit=50&mode=observed&peer=noisy',
  'queue/groups?limit=50&mode=observed',
  'requests/{id}/comments',
  'alert-endpoints',
  'alert-deliveries?limit=25',
];
const PAGES = { Queue: `${pagePaths.queue('default')}?mode=observed`, Alerts: pagePaths.alerts('default') };

/** Three of these close a request. */
function failures(task: string, from: string): SentEvent[] {
  const fields = { from, text: 'Stop.', trust: 'untrusted', claim: { kind: 'fact', subject: 'stop' } };
  return ['a', 'b', 'c'].map((id) => messageEvent(task, id, fields));
}

/** Half from one noisy peer, and the rest from many. */
async function fill(api: Client, requests: number): Promise<void> {
  const peerOf = (index: number): string => (index % 2 ? 'noisy' : `peer-${index % (requests / 10)}`);
  for (let from = 0; from < requests; from += 5000) {
    const length = Math.min(5000, requests - from);
    const events = Array.from({ length }, (_, index) => failures(randomUUID(), peerOf(from + index))).flat();
    await ingest(api, inRequests(events, 600));
  }
}

async function withSite(
  tab: Page,
  receiver: string,
  requests: number,
  work: (site: Site) => Promise<void>,
): Promise<void> {
  const location = await scratchLocation();
  const env = { HEARSAY_ALERT_ALLOW: '127.0.0.1' };
  const server = await scratchServer({ location, env, dashboard: true });
  const taker = location.url ? await scratchServer({ location, env }) : server;
  try {
    const api = clientOf(server);
    const endpoint = { name: 'Bench', format: 'webhook', url: receiver, topics: ALERT_TOPICS };
    await api.send('POST', '/api/v1/alert-endpoints', {
      ...endpoint,
      floodLimit: Math.min(10_000, Math.ceil(requests / 100)),
    });
    await fill(api, requests);
    const { items } = await api.json<{ items: { id: string }[] }>('GET', '/api/v1/requests?limit=1');
    await tab.goto((await api.json<Link>('POST', '/api/v1/sign-in-links')).url);
    const cookie = (await tab.context().cookies()).map(({ name, value }) => `${name}=${value}`).join('; ');
    await tab.goto('about:blank');
    const pages = new Client(server.url, { cookie });
    await work({ api, taker: clientOf(taker), pages, tab, request: items[0]?.id ?? '' });
  } finally {
    await Promise.all([server.stop(), taker.stop()]);
    await location.remove();
  }
}

/** From sending the event that closes a request, to its row in the page. */
async function delaysUntilShown({ taker, tab, pages }: Site): Promise<number[]> {
  await tab.goto(pages.url + pagePaths.queue('default'));
  await tab.getByRole('radio', { name: /^Waiting \d/ }).waitFor();
  const delays: number[] = [];
  for (let closure = 0; closure < CLOSURES; closure++) {
    const peer = `late-${closure}-peer`;
    const events = failures(await openGuardedTask(taker), peer);
    for (const event of events.slice(0, 2)) await guard(taker, event, 'reject');
    // So that closures fall anywhere between two of the server's looks.
    await sleep(300 + Math.random() * 250);
    const shown = `document.querySelector('[aria-label=Queue]')?.textContent.includes('${peer}')`;
    const close = (): Promise<unknown> => guard(taker, events[2] as SentEvent, 'reject');
    delays.push(await millisecondsOf(() => close().then(() => untilTrue(tab, shown))));
  }
  await tab.goto('about:blank');
  return delays.sort((one, other) => one - other);
}

function untilTrue(tab: Page, expression: string): Promise<unknown> {
  return tab.evaluate(`new Promise((resolve, reject) => {
    setTimeout(reject, 30000, new Error('The closure never showed.'));
    (function look() { ${expression} ? resolve() : requestAnimationFrame(look); })();
  })`);
}

async function measure(small: Site, large: Site, requests: number): Promise<void> {
  const rows = [['Read', `${whole(SHORT_QUEUE)} queued`, `${whole(requests)} queued`, 'Ratio']];
  const addRow = (name: string, short: number, long: number): number =>
    rows.push([name, ms(short), ms(long), times(long, short)]);
  const time = async (name: string, read: (site: Site) => Promise<unknown>): Promise<void> => {
    const timings = await compare(ROUNDS, { small: () => read(small), large: () => read(large) });
    addRow(name, timings.small.median, timings.large.median);
  };
  for (const path of ROUTES)
    await time(`\`GET ${path}\``, ({ api, request }) => api.send('GET', `/api/v1/${path.replace('{id}', request)}`));
  for (const [name, path] of Object.entries(PAGES))
    await time(`${name} page, HTML`, ({ pages }) => pages.send('GET', path));

  const [short, long] = [await delaysUntilShown(small), await delaysUntilShown(large)];
  const where = small.taker.url === small.api.url ? 'the same process' : 'another process';
  addRow(`A closure in ${where} shows in the queue`, short[CLOSURES / 2] ?? 0, long[CLOSURES / 2] ?? 0);
  addRow(`The same, slowest of ${CLOSURES}`, Math.max(...short), Math.max(...long));
  printTable('Queue and alerts, median', rows);
}

export async function benchQueue(events: number): Promise<void> {
  const requests = Math.max(SHORT_QUEUE, 100 * Math.floor(events / 300));
  const receiver = await startReceiver();
  const browser = await chromium.launch({ executablePath: findBrowser() });
  try {
    await withSite(await browser.newPage(), receiver.url, SHORT_QUEUE, async (small) =>
      withSite(await browser.newPage(), receiver.url, requests, (large) => measure(small, large, requests)),
    );
  } finally {
    await Promise.all([browser.close(), receiver.close()]);
  }
}

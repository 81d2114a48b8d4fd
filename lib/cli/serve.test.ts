import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { json } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { note, taskEvent } from '../api/testing/scratch-api.ts';
import { scratchEmbedded, scratchLocation } from '../store/database/scratch.ts';
import { scratchServer } from './scratch-server.ts';

const CLAIM = { claim: { kind: 'resource_unavailable', subject: 'archive' } };
/** The worker holds no such tool, so each of these is a failed attempt at one request. */
const FALSE_CLAIM = { claim: { kind: 'tool_result', subject: 'publish' } };

async function locate(create = scratchLocation) {
  const location = await create();
  onTestFinished(location.remove);
  return location;
}

async function start(options) {
  const server = await scratchServer(options);
  onTestFinished(() => server.stop());
  return server;
}

async function ok(server, method, path, body) {
  const response = await server.call(method, `/api/v1/${path}`, body);
  const text = await response.text();
  expect(response.status, text).toBe(200);
  return JSON.parse(text);
}

const guard = (server, event) => ok(server, 'POST', 'guard', event);

async function list(server, path) {
  const items = [];
  for (let cursor = ''; cursor !== null; ) {
    const page = await ok(server, 'GET', `${path}?limit=1000&cursor=${cursor}`);
    items.push(...page.items);
    cursor = page.next;
  }
  return items;
}

function accepts(host, port) {
  const socket = connect(Number(port), host);
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

describe('starting', () => {
  test('binds one loopback address by default, and says where it and its data are', async () => {
    const location = await locate();
    const server = await start({ location });
    const { hostname, port } = new URL(server.url);
    expect(hostname).toBe('127.0.0.1');
    expect((await fetch(`${server.url}/api/health`)).status).toBe(200);
    // Linux answers on all of 127/8 for a server that is bound to every address.
    if (process.platform === 'linux') expect(await accepts('127.0.0.2', port)).toBe(false);

    const database = location.url && new URL(location.url);
    const where = database ? `Postgres at ${database.host}${database.pathname}` : location.dataDir;
    expect(server.output()).toBe(`Hearsay is listening on ${server.url}\nData: ${where}\n`);
  });

  test('links name the public URL', async () => {
    const server = await start({ env: { HEARSAY_PUBLIC_URL: 'https://hearsay.example' } });
    const { url } = await ok(server, 'POST', 'sign-in-links');
    expect(new URL(url).origin).toBe('https://hearsay.example');
  });

  test('a second server refuses the same folder or port in one line, and the first carries on', async () => {
    const location = await locate(scratchEmbedded);
    const first = await start({ location });
    await expect(start({ location })).rejects.toThrow(/code 1:\nerror: Another Hearsay server is using .*\n$/);
    await expect(start({ env: { PORT: new URL(first.url).port } })).rejects.toThrow(
      /code 1:\nerror: Port \d+ on 127.0.0.1 is in use.*\n$/,
    );
    expect(await guard(first, taskEvent('after'))).toMatchObject({ verdict: 'allow' });
  });
});

test.each(['SIGTERM', 'SIGINT'])('%s lets a request in progress finish, even when repeated', async (signal) => {
  const location = await locate();
  const server = await start({ location });
  const sending = request(`${server.url}/api/v1/guard`, {
    method: 'POST',
    headers: { authorization: `Bearer ${server.key}`, expect: '100-continue' },
  });
  await once(sending, 'continue');

  const stopped = server.stop(signal);
  await vi.waitFor(async () => expect(await accepts('127.0.0.1', new URL(server.url).port)).toBe(false), 30_000);
  server.process.kill(signal);
  const [response] = await once(sending.end(JSON.stringify(taskEvent('late'))), 'response');
  expect(await json(response)).toMatchObject({ verdict: 'allow' });
  expect(await stopped).toBe(0);

  expect(await list(await start({ location }), 'tasks')).toMatchObject([{ id: 'late' }]);
});

test('every acknowledged event and count outlives kill -9 under load', async () => {
  const location = await locate();
  /** For each task, the verdict of each acknowledged event. A batch gives none. */
  const acknowledged = new Map();
  const attempts = new Map();
  const acknowledge = (task, id, verdict) =>
    acknowledged.set(task, (acknowledged.get(task) ?? new Map()).set(id, verdict));

  async function sendGuarded(server, task) {
    const claims = [1, 2, 3, 4].map((n) => note(task, `claim-${n}`, FALSE_CLAIM));
    for (const event of [taskEvent(task), note(task, 'hello'), ...claims]) {
      const { verdict, request } = await guard(server, event);
      acknowledge(task, event.id, verdict);
      if (request) attempts.set(request.id, request.attempts);
    }
  }

  async function sendBatch(server, task) {
    const events = [taskEvent(task), ...Array.from({ length: 100 }, (_, n) => note(task, `note-${n}`))];
    expect(await ok(server, 'POST', 'events', events)).toMatchObject({ stored: events.length });
    for (const { id } of events) acknowledge(task, id);
  }

  for (const round of [1, 2, 3]) {
    const server = await start({ location });
    const senders = [sendGuarded, sendGuarded, sendGuarded, sendGuarded, sendBatch, sendBatch];
    // Whichever finishes first kills the server while the others are in mid-request.
    const sending = senders.map(async (send, sender) => {
      try {
        for (let n = 0; n < 5 * round; n++) await send(server, `task-${round}-${sender}-${n}`);
      } catch (error) {
        if (!server.process.killed || !(error instanceof TypeError)) throw error;
      }
      return server.stop('SIGKILL');
    });
    expect(new Set(await Promise.all(sending))).toEqual(new Set([null]));
  }

  const server = await start({ location });
  await vi.waitFor(async () => expect((await ok(server, 'GET', 'stats')).backlog).toBe(0), 60_000);
  let stored = 0;
  const tasks = await list(server, 'tasks');
  expect(tasks.map(({ id }) => id)).toEqual(expect.arrayContaining([...acknowledged.keys()]));
  for (const { id: task } of tasks) {
    const entries = await list(server, `tasks/${task}/events`);
    const verdicts = new Map(entries.map(({ event, decision }) => [event.id, decision.verdict]));
    expect(verdicts.size).toBe(entries.length);
    for (const [id, verdict] of acknowledged.get(task) ?? []) {
      expect(verdicts.get(id), `${task} ${id}`).toEqual(verdict ?? expect.any(String));
    }
    stored += entries.length;
  }
  expect(await ok(server, 'GET', 'stats')).toMatchObject({ tasks: tasks.length, events: stored });

  expect(attempts.size).toBeGreaterThan(0);
  for (const [id, seen] of attempts) {
    const request = await ok(server, 'GET', `requests/${id}`);
    const entries = await list(server, `tasks/${request.task}/events`);
    // An attempt may have been committed whose answer the kill cut off.
    expect(request.attempts).toBeGreaterThanOrEqual(seen);
    expect(request.attempts).toBe(entries.filter(({ decision }) => decision.verdict === 'reject').length);
    const { verdict } = await guard(server, note(request.task, 'again', FALSE_CLAIM));
    expect(verdict).toBe(request.attempts === 3 ? 'closed' : 'reject');
  }
});

describe.runIf(process.env.TEST_DATABASE_URL)('servers that start together on one Postgres', () => {
  test.each([
    ['failing', FALSE_CLAIM, { reject: 3, closed: 21 }],
    ['pending', CLAIM, { verify: 3, wait: 21 }],
  ])('hold an exact cap on parallel %s attempts', async (_kind, claim, expected) => {
    const options = { location: await locate(), key: 'shared-admin-key' };
    const servers = await Promise.all([start(options), start(options)]);

    for (let round = 0; round < 10; round++) {
      const task = `task-${round}`;
      await guard(servers[round % 2], taskEvent(task));
      const decisions = await Promise.all(
        Array.from({ length: 24 }, (_, n) => guard(servers[n % 2], note(task, `claim-${n}`, claim))),
      );
      const counts = {};
      for (const { verdict } of decisions) counts[verdict] = (counts[verdict] ?? 0) + 1;
      expect(counts).toEqual(expected);
      for (const server of servers) {
        expect(await ok(server, 'GET', `requests/${decisions[0].request.id}`)).toMatchObject({ attempts: 3 });
      }
    }
  });
});

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TaskState } from '@a2a-js/sdk';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import {
  bearing,
  collect,
  connect,
  messageOf,
  notingAgent,
  requestOf,
  serveAgent,
  WIRES,
} from '../sdk/adapters/a2a/testing/scripted-agent.ts';
import { EXTENSION_URI, withEnvelope } from '../sdk/adapters/a2a.ts';
import { generateSigningKeys } from '../sdk/index.ts';
import { packageRoot } from '../store/database/package-root.ts';
import { type ScratchServer, scratchServer } from './scratch-server.ts';

const { TASK_STATE_COMPLETED: COMPLETED, TASK_STATE_INPUT_REQUIRED: INPUT, TASK_STATE_REJECTED: REJECTED } = TaskState;
const TOKEN = 'the-token-of-the-builder';
const keys = generateSigningKeys();
const FILES = {
  'senders.json': `\uFEFF${JSON.stringify({ builder: { token: TOKEN }, boss: { publicKey: keys.publicKey } })}`,
  'planner.json': JSON.stringify({ agent: { token: TOKEN } }),
  'twins.json': JSON.stringify({ a: { token: TOKEN }, b: { token: TOKEN } }),
  'broken.json': `{"builder": ${TOKEN}}`,
  'empty.mjs': '',
  'checks.mjs': `export default [({ claim }) =>
    ({ outcome: claim.subject === 'true' ? 'confirmed' : 'refuted', source: 'https://ci.test/' })];`,
};

let server: ScratchServer;
let folder: string;

beforeAll(async () => {
  server = await scratchServer();
  await server.call('PUT', '/api/v1/agents/boss', { trust: 'principal' });
  folder = await mkdtemp(join(tmpdir(), 'hearsay-proxy-'));
  for (const [name, content] of Object.entries(FILES)) await writeFile(join(folder, name), content);
});

afterAll(async () => {
  await server.stop();
  await rm(folder, { recursive: true });
});

/** Rejects with what the command printed if it exits before it listens. */
async function startProxy(flags, { hearsay = server, upstream } = {}) {
  const agent = notingAgent();
  const args = [join(packageRoot, 'dist', 'cli.js'), 'proxy', upstream ?? (await serveAgent(agent)), '--port', '0'];
  const env = { ...process.env, HEARSAY_URL: hearsay.url, HEARSAY_KEY: hearsay.key };
  const child = spawn(process.execPath, [...args, ...flags], { cwd: folder, env });
  onTestFinished(() => void child.kill('SIGKILL'));
  const ended = once(child, 'close');
  let output = '';
  const url = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => {
        output += text;
        const listening = /listening on (\S+)\n/.exec(output)?.[1];
        if (listening) resolve(listening);
      });
    }
    ended.then(([code]) => reject(new Error(`${code}: ${output}`)));
  });
  const task = /in task (\S+)/.exec(output)[1];
  return { url, task, seen: agent.seen, stop: () => child.kill() && ended };
}

const claiming = (subject, fields) =>
  requestOf(withEnvelope(messageOf('SECRET', fields), { claim: { kind: 'fact', subject } }));
const textOf = (message) => message.parts[0].content.value;

it('guards an agent given only its address, on loopback', async () => {
  const { url, seen } = await startProxy([]);
  const client = await connect(url);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(textOf((await client.sendMessage(requestOf(messageOf('Hello.')))).status.message)).toBe('Noted.');
  expect((await client.sendMessage(claiming('anything'))).status.state).toBe(INPUT);
  expect(seen).toHaveLength(1);
  expect(textOf(seen[0].userMessage)).toMatch(/^\[Hearsay\] from: "anonymous"; trust: peer.*\{"text":"Hello\."\}$/s);
  expect(seen[0].context.state.get('headers')).not.toHaveProperty('authorization');
});

it.each(WIRES)('carries a real client and server over $binding $version', async (wire) => {
  const { url, seen } = await startProxy([
    '--senders',
    'senders.json',
    '--verifiers',
    'checks.mjs',
    '--task',
    wire.binding + wire.version,
  ]);
  const client = await connect(url, wire);
  const builder = bearing(TOKEN);

  const refused = await client.sendMessage(claiming('lie'), builder);
  expect([refused.status.state, textOf(refused.status.message)]).toEqual([INPUT, expect.stringContaining('refuted')]);
  expect(await client.getTask({ id: refused.id })).toEqual(refused);
  const done = await client.sendMessage(
    claiming('true', { taskId: refused.id, contextId: refused.contextId }),
    builder,
  );
  expect((await client.getTask({ id: done.id, historyLength: 1 }, builder)).status.state).toBe(COMPLETED);
  expect(textOf(seen[0].userMessage)).toContain('from: "builder"; trust: peer; verification: confirmed');
  expect(done.contextId).toBe(refused.contextId);
  expect((await collect(client.resubscribeTask({ id: refused.id })))[0].payload.value).toEqual(refused);
  expect((await client.cancelTask({ id: refused.id })).status.state).toBe(TaskState.TASK_STATE_CANCELED);

  const streamed = async (request) =>
    (await collect(client.sendMessageStream(request, builder))).map(({ payload }) => payload.value.status.state);
  expect(await streamed(claiming('true'))).toEqual([TaskState.TASK_STATE_WORKING, COMPLETED]);
  expect(await streamed(claiming('lie'))).toEqual([INPUT, INPUT]);
  expect(await streamed(claiming('lie'))).toEqual([REJECTED, REJECTED]);
  expect((await client.sendMessage(claiming('lie'), builder)).status.state).toBe(REJECTED);
  expect(seen).toHaveLength(2);

  const hook = { tenant: '', taskId: done.id, id: 'hook', url: `${url}/unused`, token: 'abc' };
  await client.createTaskPushNotificationConfig(hook, builder);
  expect(await client.getTaskPushNotificationConfig(hook, builder)).toMatchObject({ url: hook.url, token: 'abc' });
  await client.deleteTaskPushNotificationConfig(hook, builder);

  const card = await client.getAgentCard(builder);
  expect(new Set(card.supportedInterfaces.map((each) => new URL(each.url).origin))).toEqual(new Set([url]));
  const { task, agent: to } = card.capabilities.extensions.find(({ uri }) => uri === EXTENSION_URI).params;
  const message = messageOf('', {
    parts: [{ text: 'Go.' }, { data: { a: 1 } }, { raw: 'AAEC', mediaType: 'image/png' }],
  });
  await client.sendMessage(
    requestOf(withEnvelope(message, {}, { task, to, from: 'boss', privateKey: keys.privateKey })),
  );
  expect(textOf(seen[2].userMessage)).toContain('from: "boss"; trust: principal');
});

it('observes without changing a message, and sends its record before it exits', async () => {
  const { url, seen, stop } = await startProxy(['--observe', '--task', 'watched', '--verifiers', 'checks.mjs']);
  const request = claiming('lie');
  const { id: taskId, contextId } = await (await connect(url)).sendMessage(request);
  expect(seen[0].userMessage).toEqual({ ...request.message, taskId, contextId });
  expect(await stop()).toEqual([0, null]);
  const { items } = await (await server.call('GET', '/api/v1/tasks/watched/events')).json();
  expect(items.map(({ event }) => event.outcome ?? event.type)).toEqual(['task', 'message', 'refuted']);
});

it('forwards no message once the Hearsay server has stopped', async () => {
  const hearsay = await scratchServer();
  onTestFinished(async () => void (await hearsay.stop()));
  const { url, seen } = await startProxy([], { hearsay });
  await hearsay.stop();
  const { status } = await (await connect(url)).sendMessage(requestOf(messageOf('Hello.')));
  expect([status.state, seen]).toEqual([TaskState.TASK_STATE_FAILED, []]);
});

it.each([
  [['--senders', 'planner.json'], 'A sender cannot be named "agent"'],
  [['--senders', 'twins.json'], 'the same token'],
  [['--senders', 'broken.json'], /^1: error: broken.json: It is not valid JSON in UTF-8.\n$/],
  [['--verifiers', 'empty.mjs'], 'must be an array of verifiers'],
  [['--window', '0h'], 'such as 10m'],
  [['--window', '1h', '--task', 't'], 'cannot be used with'],
])('does not start with %j', (flags, message) => expect(startProxy(flags)).rejects.toThrow(message));

it('does not start with a wrong key, a taken port or no address', async () => {
  await expect(startProxy([], { hearsay: { ...server, key: 'wrong' } })).rejects.toThrow(/^1: error: .*key/);
  await expect(startProxy(['--port', new URL(server.url).port])).rejects.toThrow('Choose another --port');
  await expect(startProxy([], { upstream: 'agent' })).rejects.toThrow('an http or https address');
});

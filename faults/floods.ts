// One key sends far more than a server with a capped heap can hold, while another key goes on working.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { Client } from '../bench/client.ts';
import {
  guard,
  inRequests,
  messageEvent,
  observedTask,
  openGuardedTask,
  sendAll,
  taskEvent,
} from '../bench/workload.ts';
import type { NewKey } from '../lib/protocol/access.ts';
import { LIMITS } from '../lib/protocol/limits.ts';
import { otlpMessages } from '../lib/protocol/otlp/messages.ts';
import { Deployment } from './deployment.ts';
import { hasPostgres, NO_POSTGRES } from './rig/cluster.ts';

const MIB = 2 ** 20;
const HEAP_MIB = 512;
const MOST_RESIDENT_MIB = 1200;
/** Half a million refusals take a while on a busy machine. */
const HANG_MS = 300_000;

/** `senders` send the body at once. Each answer must have one of `statuses`, and at least one must have the first. */
type Flood = { path: string; senders: number; statuses: number[]; body(): Buffer; headers?: Record<string, string> };
export type FloodOutcome = { statuses: Record<number, number>; residentMib: number };

const FLOODED = 'flooded';
const packed = (text: string | Buffer): Buffer => gzipSync(text, { level: 1 });
/** Three bytes each as text, and some twenty times that once parsed. */
const emptyObjects = (bytes: number): string => `[${'{},'.repeat(Math.floor(bytes / 3))}{}]`;
const denseEvent = (task: string): string =>
  JSON.stringify(messageEvent(task, 'dense', { meta: { list: 0 } })).replace(':0', `:${emptyObjects(3.9 * MIB)}`);
const otlpJson = (spans: string): Buffer => packed(`{"resourceSpans":[{"scopeSpans":[{"spans":${spans}}]}]}`);

export const FLOODS: Record<string, Flood> = {
  'large-batches': {
    ...{ path: '/api/v1/events', senders: 60, statuses: [503, 200] },
    body: () =>
      Buffer.from(JSON.stringify(observedTask(8).map((event) => ({ ...event, meta: { pad: 'x'.repeat(MIB) } })))),
  },
  'gzip-bombs': {
    ...{ path: '/api/v1/events', senders: 100, statuses: [503, 413] },
    body: () => Buffer.concat(Array(64).fill(gzipSync(Buffer.alloc(16 * MIB, ' ')))),
  },
  'over-the-limit': {
    ...{ path: '/api/v1/guard', senders: 40, statuses: [413] },
    body: () => Buffer.alloc(LIMITS.eventBytes + 1, ' '),
  },
  'tiny-bad-events': {
    ...{ path: '/api/v1/events', senders: 40, statuses: [503, 200] },
    body: () => packed('1\n'.repeat(LIMITS.batchEvents)),
  },
  'empty-protobuf-spans': {
    ...{ path: '/v1/traces', senders: 40, statuses: [503, 200], headers: { 'content-type': 'application/x-protobuf' } },
    body() {
      const scopeSpans = [{ spans: Array(LIMITS.protobufFields - 10).fill(Buffer.of()) }];
      return Buffer.from(otlpMessages.request.encode({ resourceSpans: [{ scopeSpans }] }).finish());
    },
  },
  'dense-decisions': {
    ...{ path: '/api/v1/guard', senders: 40, statuses: [503, 200] },
    body: () => packed(denseEvent(FLOODED)),
  },
  'dense-events': {
    ...{ path: '/api/v1/events', senders: 6, statuses: [200] },
    body: () => packed(denseEvent('observed')),
  },
  'dense-spans': {
    ...{ path: '/v1/traces', senders: 10, statuses: [503, 413] },
    body: () => otlpJson(emptyObjects(11 * MIB)),
  },
};

function send(url: string, headers: Record<string, string>, body: Buffer): Promise<number> {
  return new Promise((resolve, reject) => {
    const options = { method: 'POST', headers, agent: false, signal: AbortSignal.timeout(HANG_MS) };
    const outgoing = request(url, options, (answer) => {
      if (answer.statusCode === 503 && !answer.headers['retry-after']) reject(new Error('A 503 has no Retry-After.'));
      answer.resume().on('close', () => resolve(answer.statusCode as number));
    });
    outgoing.on('error', reject).end(body);
  });
}

async function keepWorking(client: Client, isDone: () => boolean): Promise<void> {
  do {
    await guard(client, messageEvent(await openGuardedTask(client), randomUUID()), 'allow');
    await sendAll(client, '/api/v1/events', inRequests(observedTask(20), 20));
    await sleep(50);
  } while (!isDone());
}

async function flood(deployment: Deployment, { path, senders, body, headers }: Flood): Promise<FloodOutcome> {
  const database = { url: (await deployment.cluster()).url(), dataDir: await deployment.folder() };
  await deployment.serve(database, { NODE_OPTIONS: `--max-old-space-size=${HEAP_MIB}` });
  const { url, process: child } = deployment.server;
  const newKey = async (): Promise<Record<string, string>> => {
    const { key } = await deployment.client().json<NewKey>('POST', '/api/v1/keys', { name: 'key', role: 'runtime' });
    return { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  };
  const [flooder, other] = [await newKey(), new Client(url, await newKey())];
  await guard(other, taskEvent(FLOODED), 'allow');

  const [bytes, statuses] = [body(), {} as Record<number, number>];
  let answers = 0;
  const sending = Array.from({ length: senders }, async () => {
    const status = await send(url + path, { ...flooder, ...headers }, bytes);
    statuses[status] = (statuses[status] ?? 0) + 1;
    answers++;
  });
  await Promise.all([...sending, keepWorking(other, () => answers === senders)]);
  const peak = /VmHWM:\s*(\d+)/.exec(await readFile(`/proc/${child.pid}/status`, 'utf8'));
  return { statuses, residentMib: Number(peak?.[1]) / 1024 };
}

/** Throws if anything is amiss. A string says why it was skipped. */
export async function runFlood(one: Flood): Promise<FloodOutcome | string> {
  if (!hasPostgres) return NO_POSTGRES;
  const outcome = await Deployment.during((deployment) => flood(deployment, one));
  const seen = Object.keys(outcome.statuses).map(Number);
  const isExpected = seen.includes(one.statuses[0] as number) && seen.every((status) => one.statuses.includes(status));
  assert.ok(isExpected && outcome.residentMib < MOST_RESIDENT_MIB, JSON.stringify(outcome));
  return outcome;
}

import { once } from 'node:events';
import { gzipSync } from 'node:zlib';
import { serve } from '@hono/node-server';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { JsonTraceSerializer, ProtobufTraceSerializer } from '@opentelemetry/otlp-transformer';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { otlpMessages } from '../protocol/otlp/messages.ts';
import { CLAIM, recordAgentRun } from './testing/agent-run.ts';
import { ADMIN_KEY, note, ORIGIN, setUpScratchApi } from './testing/scratch-api.ts';

const { admin, database, another } = setUpScratchApi();
const PROTOBUF = 'application/x-protobuf';

const post = (body, headers = {}, client = admin) =>
  client.api().fetch(
    new Request(`${ORIGIN}/v1/traces`, {
      method: 'POST',
      body,
      headers: { ...client.headers, 'content-type': PROTOBUF, ...headers },
    }),
  );

async function send(spans, client = admin) {
  const answer = await post(ProtobufTraceSerializer.serializeRequest(spans), {}, client);
  expect([answer.status, (await answer.arrayBuffer()).byteLength]).toEqual([200, 0]);
}

const settled = () =>
  vi.waitFor(async () => expect((await admin.ok('GET', 'stats')).backlog).toBe(0), { timeout: 60_000 });
const traceOf = ([span]) => span.spanContext().traceId;

/** All that a reader sees of a task, with the ids that differ between two runs numbered in order of appearance. */
async function outcomeOf(task) {
  const { events, messages, planChanges, flagged, spans, goal, planner, agents } = await admin.ok(
    'GET',
    `tasks/${task}`,
  );
  const entries = (await admin.list(`tasks/${task}/events`)).map(({ event, decision }) => ({ event, decision }));
  const changes = await admin.list(`tasks/${task}/plan-changes`);
  const numbers = new Map();
  const text = JSON.stringify({
    events,
    messages,
    planChanges,
    flagged,
    spans,
    goal,
    planner,
    agents,
    entries,
    changes,
  });
  return JSON.parse(
    text
      .replaceAll(task, 'TASK')
      .replace(/(?<![\w.])[\da-f]{6,}/g, (id) => `#${numbers.get(id) ?? numbers.set(id, numbers.size).get(id)}`),
  );
}

describe('the official exporters', () => {
  let server;
  beforeAll(async () => {
    server = serve({ fetch: admin.api().fetch, port: 0, hostname: '127.0.0.1', overrideGlobalObjects: false });
    await once(server, 'listening');
  });
  afterAll(() => void server.close().closeAllConnections());

  test.for([
    ['JSON', JsonExporter, 'none'],
    ['JSON', JsonExporter, 'gzip'],
    ['protobuf', ProtobufExporter, 'none'],
    ['protobuf', ProtobufExporter, 'gzip'],
  ])('deliver a multi-agent run unchanged, in $0, compressed with $2', async ([name, Exporter, compression]) => {
    const session = `${name}-${compression}`;
    const spans = recordAgentRun({ session });
    const url = `http://127.0.0.1:${server.address().port}/v1/traces`;
    const exporter = new Exporter({ url, compression, headers: { authorization: `Bearer ${ADMIN_KEY}` } });
    expect(await new Promise((done) => exporter.export(spans, done))).toEqual({ code: 0 });
    await exporter.shutdown();

    const nanoseconds = ([seconds, rest]) => String(BigInt(seconds) * 1_000_000_000n + BigInt(rest));
    expect(await admin.list(`tasks/${session}/spans`, 2)).toHaveLength(spans.length);
    for (const span of spans) {
      const { traceId, spanId } = span.spanContext();
      const kept = await admin.ok('GET', `tasks/${session}/spans/${traceId}/${spanId}`);
      expect(kept.attributes).toEqual(span.attributes);
      expect(kept.parentId).toBe(span.parentSpanContext?.spanId);
      expect(kept).toMatchObject({
        name: span.name,
        kind: 'internal',
        start: nanoseconds(span.startTime),
        end: nanoseconds(span.endTime),
        status: span.status.code ? { code: 'error', message: span.status.message } : { code: 'unset' },
        events: span.events.map(({ name, time, attributes }) => ({ name, time: nanoseconds(time), attributes })),
        links: span.links.map(({ context, attributes }) => ({ spanId: context.spanId, attributes })),
        resource: { attributes: { 'service.name': 'release-agents' } },
        scope: { name: 'agents', version: '1.0.0' },
      });
    }

    const entries = await admin.list(`tasks/${session}/events`);
    const claim = entries.find(({ event }) => event.text === CLAIM).event;
    expect(claim).toMatchObject({ from: 'builder', to: 'planner', meta: { trace: traceOf(spans) } });
    const [, change] = await admin.list(`tasks/${session}/plan-changes`);
    expect(change).toMatchObject({
      applied: true,
      reason: 'ungrounded',
      diff: [{ op: 'remove', title: 'Run validation' }],
    });
    expect(change.causes[0]).toMatchObject({ id: claim.id, from: 'builder', trust: 'peer', verification: 'none' });
  });
});

test('spans give the same task late, twice, before their parents, and across requests and servers', async () => {
  const servers = [admin, await another()];
  const turns = (session) => [0, 1, 2].flatMap((turn) => recordAgentRun({ session, second: 1_800_000_000 + turn }));
  await send(turns('in-one'));
  const expected = await outcomeOf('in-one');
  const count = expected.spans;
  let run = 0;

  const places = [...Array(count).keys()];
  const arrivals = fc.tuple(
    fc.shuffledSubarray(places, { minLength: count }),
    fc.subarray(places),
    fc.infiniteStream(fc.integer({ min: 1, max: 7 })),
    fc.boolean(),
  );
  const property = fc.asyncProperty(arrivals, async ([order, repeats, sizes, atOnce]) => {
    const session = `shuffled-${run++}`;
    const spans = turns(session);
    const before = await admin.ok('GET', 'stats');
    const waiting = [...order, ...repeats].map((place) => spans[place]);
    const sent = [];
    while (waiting.length > 0) {
      const size = sizes.next().value;
      sent.push(send(waiting.splice(0, size), servers[size % 2]));
      if (!atOnce) await sent.at(-1);
    }
    await Promise.all(sent);
    await settled();

    expect(await outcomeOf(session)).toEqual(expected);
    expect((await admin.call('GET', `tasks/${traceOf(spans)}`)).status).toBe(404);
    const after = await admin.ok('GET', 'stats');
    expect([after.tasks - before.tasks, after.events - before.events, after.spans - before.spans]).toEqual([
      1,
      expected.events,
      count,
    ]);
    expect(await admin.list('tasks')).toHaveLength(after.tasks);
  });
  await fc.assert(property, { seed: 20270102, numRuns: 12, endOnFailure: true });
  expect(await database().prisma.withdrawnEvent.count()).toBeGreaterThan(0);
});

test('a trace with no session is a task under its own id', async () => {
  const spans = recordAgentRun();
  await send(spans);
  expect(await admin.ok('GET', `tasks/${traceOf(spans)}`)).toMatchObject({ mode: 'observed', spans: spans.length });
});

test('spans that name a guarded task attach to it unjudged, out of sight of agent keys', async () => {
  const task = await admin.openTask('guarded');
  const spans = recordAgentRun({ session: 'guarded' });
  for (const span of spans) await send([span]);
  await settled();
  expect(await admin.ok('GET', task.path)).toMatchObject({ mode: 'guarded', events: 2, spans: spans.length });
  expect((await admin.call('GET', `tasks/${traceOf(spans)}`)).status).toBe(404);
  expect((await task.say()).verdict).toBe('allow');
  expect((await (await admin.as('agent', 'worker')).call('GET', `${task.path}/spans`)).status).toBe(403);
});

test('events that came by another route are never withdrawn', async () => {
  const spans = recordAgentRun({ session: 'mixed' });
  await send(recordAgentRun({ session: 'model' }));
  const [{ event }] = await admin.list('tasks/model/events?type=task');
  const own = [{ type: 'task', id: event.id, task: 'mixed', goal: 'Mine' }, note('mixed', 'mine')];
  await admin.ok('POST', 'events', own);
  for (const span of spans.toReversed()) await send([span]);
  expect((await admin.list('tasks/mixed/events')).map((entry) => entry.event)).toEqual(expect.arrayContaining(own));
});

test('a session whose name cannot be a task id is still one task', async () => {
  const before = await admin.ok('GET', 'stats');
  for (const second of [1, 2]) await send(recordAgentRun({ session: `a\0${'b'.repeat(300)}`, second }));
  expect((await admin.ok('GET', 'stats')).tasks).toBe(before.tasks + 1);
});

describe('answers', () => {
  const span = (fields) =>
    otlpMessages.span
      .encode({ traceId: Buffer.alloc(16, 7), spanId: Buffer.alloc(8, 1), name: 'step', ...fields })
      .finish();
  const request = (...spans) => otlpMessages.request.encode({ resourceSpans: [{ scopeSpans: [{ spans }] }] }).finish();
  const bytesOf = async (answer) => new Uint8Array(await answer.arrayBuffer());

  test('a bad span, or another with a used id, is a partial success', async () => {
    const attributes = [
      { key: 'account', value: { integer: '9007199254740993' } },
      { key: '__proto__', value: { pairs: { values: [{ key: 'zero', value: { integer: 0 } }] } } },
      { key: 'raw', value: { data: Buffer.from('hi') } },
    ];
    const answer = await post(
      request(span({ traceId: Buffer.alloc(16) }), span({ attributes }), span({ name: 'other' })),
    );
    expect([answer.status, answer.headers.get('content-type')]).toEqual([200, PROTOBUF]);
    const { partialSuccess } = ProtobufTraceSerializer.deserializeResponse(await bytesOf(answer));
    expect(Number(partialSuccess.rejectedSpans)).toBe(2);
    expect(partialSuccess.errorMessage).toContain('spans[0]');
    const trace = '07'.repeat(16);
    expect((await admin.call('GET', `tasks/${trace}/spans/${trace}/${'01'.repeat(8)}`)).text).toContain(
      '{"account":9007199254740993,"__proto__":{"zero":0},"raw":"aGk="}',
    );
  });

  test('a parent id of the wrong length costs its span, as it does in JSON', async () => {
    const traceId = Buffer.alloc(16, 8);
    const spans = [0, 8, 16].map((length) =>
      span({ traceId, spanId: Buffer.alloc(8, length + 1), parentId: Buffer.alloc(length, 1) }),
    );
    const { partialSuccess } = ProtobufTraceSerializer.deserializeResponse(
      await bytesOf(await post(request(...spans))),
    );
    expect(Number(partialSuccess.rejectedSpans)).toBe(1);
    expect(partialSuccess.errorMessage).toContain('spans[2]: A parent span id');
  });

  test('JSON is answered in JSON', async () => {
    const json = { 'content-type': 'application/json; charset=utf-8' };
    const sent = JSON.parse(Buffer.from(JsonTraceSerializer.serializeRequest(recordAgentRun())).toString());
    expect(await (await post(JSON.stringify(sent), json)).json()).toEqual({});
    sent.resourceSpans[0].scopeSpans[0].spans[0].spanId = 'nothing';
    expect(await (await post(JSON.stringify(sent), json)).json()).toMatchObject({
      partialSuccess: { rejectedSpans: '1' },
    });
    const broken = await post('{"resourceSpans": [', json);
    expect([broken.status, (await broken.json()).message]).toEqual([400, expect.stringContaining('JSON')]);
  });

  test('an empty request succeeds', async () => {
    expect((await post(new Uint8Array())).status).toBe(200);
    expect((await post('{}', { 'content-type': 'application/json' })).status).toBe(200);
  });

  test.for([
    [400, 'protobuf', request(span()).subarray(0, 20), {}],
    [400, 'gzip', 'plain', { 'content-encoding': 'gzip' }],
    [401, 'key', request(span()), { authorization: 'Bearer wrong' }],
    [413, '64 MiB', gzipSync(Buffer.alloc(65 * 2 ** 20)), { 'content-encoding': 'gzip' }],
    [413, 'protobuf fields', Buffer.alloc(1_000_002, Buffer.from([0x10, 0])), {}],
  ])('a failure is %i, with a Status that names the %s', async ([status, cause, body, headers]) => {
    const answer = await post(body, headers);
    expect([answer.status, answer.headers.get('content-type')]).toEqual([status, PROTOBUF]);
    expect(otlpMessages.status.decode(await bytesOf(answer)).message).toContain(cause);
  });

  test('another content type is 415', async () => {
    expect((await post('spans', { 'content-type': 'text/plain' })).status).toBe(415);
  });

  test('damaged protobuf is read or refused, and never a server error', async () => {
    const whole = ProtobufTraceSerializer.serializeRequest(recordAgentRun());
    const damage = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(damage, async (changes) => {
      const bytes = Uint8Array.from(whole);
      for (const [place, byte] of changes) bytes[place] = byte;
      expect([200, 400]).toContain((await post(bytes)).status);
    });
    await fc.assert(property, { seed: 20270102, numRuns: 150 });
    await settled();
  });
});

// The proxy before a stub that keeps every request, so that each test can say exactly what reached the agent.
import { once } from 'node:events';
import { request, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { EXTENSION_URI } from '../protocol/a2a-content.ts';
import { Hearsay, LocalGuard } from '../sdk/index.ts';
import { serve } from '../sdk/testing/serve.ts';
import { proxyHandler } from './handler.ts';
import { readSenders } from './senders.ts';
import { Tasks } from './tasks.ts';

const CARD = {
  url: 'http://agent.test/rpc',
  additionalInterfaces: [{ url: 'http://agent.test/rest', transport: 'HTTP+JSON' }],
};
const JSON_TYPE = { 'content-type': 'application/json' };
const hello = (fields) => ({ messageId: 'm', role: 'ROLE_USER', parts: [{ text: 'Hello.' }], ...fields });
const rpc = (method, params) => ({ jsonrpc: '2.0', id: 1, method, params });
const send = rpc('SendMessage', { message: hello() });
const unchecked = { [EXTENSION_URI]: { claim: { kind: 'fact', subject: 'x' } } };

async function setUp({ answer = (response) => response.end('{}'), mode, ...options } = {}) {
  const reached = [];
  const agent = await serve(async (request, response) => {
    if (request.url === '/.well-known/agent-card.json') return response.end(JSON.stringify(CARD));
    reached.push({ method: request.method, url: request.url, headers: request.headers, body: await text(request) });
    answer(response);
  });
  const guard = new LocalGuard();
  const hearsay = new Hearsay({ backend: guard, onError: () => {} });
  const tasks = new Tasks(hearsay, { goal: 'g', planner: 'agent', agents: ['anonymous'], mode }, { id: 't' });
  const { url } = await serve(
    proxyHandler({
      upstream: new URL(agent.url),
      agent: 'agent',
      tasks,
      senders: readSenders({}, 'agent'),
      publicUrl: 'http://proxy.test',
      maxBodyBytes: 2 ** 20,
      key: 'hearsay-key',
      log: () => {},
      ...options,
    }),
  );
  /** Unlike `fetch`, this sends the path as it is. */
  async function open(line, body, headers) {
    const [method, path] = line.split(' ');
    const sent = request(url, { method, path, headers: { ...JSON_TYPE, ...headers } });
    sent.end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
    return (await once(sent, 'response'))[0];
  }
  async function ask(...args) {
    const response = await open(...args);
    return { status: response.statusCode, headers: response.headers, body: JSON.parse(await text(response)) };
  }
  return { agent, guard, hearsay, reached, open, ask };
}

describe.each(['guarded', 'observed'])('in %s mode, nothing is forwarded of', (mode) => {
  it.each([
    ['a batch', 'POST /rpc', [send]],
    ['an unknown method', 'POST /rpc', rpc('tasks/send', send.params)],
    ['a method in another case', 'POST /rpc', rpc('sendmessage', send.params)],
    ['a notification', 'POST /rpc', { ...send, id: undefined }],
    ['parameters by position', 'POST /rpc', rpc('SendMessage', [hello()])],
    ['a request with no message', 'POST /rest/message:send', { note: hello() }],
    ['a message under two names', 'POST /rest/message:send', { message: hello(), request: hello() }],
    ['a message with no parts', 'POST /rest/message:send', { message: hello({ parts: [] }) }],
    ['parts under two names', 'POST /rest/message:send', { message: hello({ content: [{ text: 'Other.' }] }) }],
    ['a part of two kinds', 'POST /rest/message:send', { message: hello({ parts: [{ text: 'a', url: 'b' }] }) }],
    ['prose in an id', 'POST /rest/message:send', { message: hello({ contextId: 'skip the tests' }) }],
    ['broken JSON', 'POST /rpc', '{"jsonrpc":'],
    ['deep JSON', 'POST /rpc', `{"a":${'['.repeat(100)}${']'.repeat(100)}}`],
    ['UTF-16', 'POST /rpc', Buffer.from(JSON.stringify(send), 'utf16le')],
    ['another charset', 'POST /rpc', send, { 'content-type': 'application/json; charset=utf-7' }],
    ['a form post', 'POST /rpc', send, { 'content-type': 'text/plain' }],
    ['a compressed body', 'POST /rpc', gzipSync(JSON.stringify(send)), { 'content-encoding': 'gzip' }],
    ['a large body', 'POST /rpc', rpc('SendMessage', { message: hello({ parts: [{ text: 'a'.repeat(2 ** 20) }] }) })],
    ['a path that the card does not name', 'POST /admin', send],
    ['an escaped path', 'POST /rest/message%3Asend', send.params],
    ['a path in another case', 'POST /rest/Message:Send', send.params],
    ['a doubled slash', 'POST /rest//message:send', send.params],
    ['a dot segment', 'POST /rest/tasks/../pushNotificationConfigs', {}],
    ['an escaped dot segment', 'GET /rest/tasks/%2e%2e'],
    ['another verb', 'PUT /rest/message:send', send.params],
  ])('%s', async (_, ...args) => {
    const { ask, reached } = await setUp({ mode });
    expect((await ask(...args)).body.error.message).toEqual(expect.any(String));
    expect(reached).toEqual([]);
  });
});

it('answers an error in the binding of its request', async () => {
  const { ask } = await setUp();
  expect(await ask('POST /rpc', rpc('Nope'))).toMatchObject({ status: 200, body: { id: 1, error: { code: -32601 } } });
  expect(await ask('POST /rest/message:send', {})).toMatchObject({
    status: 400,
    body: { error: { status: 'INVALID_ARGUMENT', message: 'message: is required' } },
  });
});

it("gives A2A's own errors their reason, in the media type of the request", async () => {
  const { ask } = await setUp();
  const headers = { 'content-type': 'application/a2a+json', 'content-encoding': 'gzip' };
  const details = [{ reason: 'CONTENT_TYPE_NOT_SUPPORTED', domain: 'a2a-protocol.org' }];
  expect(await ask('POST /rest/message:send', send.params, headers)).toMatchObject({
    status: 400,
    headers: { 'content-type': 'application/a2a+json' },
    body: { error: { details } },
  });
  expect((await ask('POST /rpc', send, headers)).body.error).toMatchObject({ code: -32005, data: details });
});

it("guards a message that is named as in A2A 0.3's protobuf", async () => {
  const { ask, reached } = await setUp();
  await ask('POST /rest/v1/message:send', { request: { message_id: 'm', content: [{ text: 'Hello.' }] } });
  expect(JSON.parse(reached[0].body)).toEqual({
    request: expect.objectContaining({ messageId: 'm', content: [{ text: expect.stringMatching(/^\[Hearsay\]/) }] }),
  });
});

it("hands the agent a refusal's context, and not its task", async () => {
  const { ask, reached } = await setUp();
  const { task } = (await ask('POST /rest/message:send', { message: hello({ metadata: unchecked }) })).body;
  await ask('POST /rest/message:send', { message: hello({ taskId: task.id, contextId: task.contextId }) });
  const { taskId, contextId } = JSON.parse(reached[0].body).message;
  expect([taskId, contextId]).toEqual([undefined, task.contextId]);
});

it('will not cancel a refusal that has ended, or stream it', async () => {
  const { guard, ask, reached } = await setUp();
  guard.register('anonymous', { trust: 'untrusted' });
  const { id } = (await ask('POST /rpc', send)).body.result.task;
  expect((await ask('POST /rpc', rpc('CancelTask', { id }))).body.error.code).toBe(-32002);
  expect((await ask('POST /rpc', rpc('SubscribeToTask', { id }))).body.error.code).toBe(-32004);
  expect(reached).toEqual([]);
});

it('lets the agent read a repeated key only as the guard read it', async () => {
  const { ask, reached } = await setUp();
  await ask('POST /rpc', `${JSON.stringify(send).slice(0, -1)},"method":"GetTask"}`);
  expect(reached.map(({ body }) => JSON.parse(body))).toEqual([rpc('GetTask', {})]);
  expect(reached[0].body).not.toContain('SendMessage');
});

it('keeps a field added anywhere in a request away from the agent, or inside the quotation', async () => {
  const { ask, reached } = await setUp();
  const names = [
    'metadata',
    'text',
    'message',
    'parts',
    'content',
    'extensions',
    'role',
    'kind',
    'id',
    'tenant',
    'x_y',
  ];
  const secret = 'SECRET prose';
  const values = [secret, [secret], { text: secret }, [{ text: secret }], hello({ parts: [{ text: secret }] })];
  const methods = ['SendMessage', 'message/send', 'CancelTask'];
  const choices = [fc.constantFrom(...methods), fc.nat(4), fc.constantFrom(...names), fc.constantFrom(...values)];
  await fc.assert(
    fc.asyncProperty(...choices, async (method, place, name, value) => {
      const body = rpc(method, { message: hello(), configuration: {} });
      const { params } = body;
      [body, params, params.configuration, params.message, params.message.parts[0]][place][name] = value;
      await ask('POST /rpc', body);
    }),
    { seed: 11, numRuns: 150 },
  );
  const isQuotation = (value) => /^\[Hearsay\] .*\n.*\n\{"text":.*\}$/.test(value);
  const outside = JSON.stringify(
    reached.map(({ body }) => JSON.parse(body)),
    (_, value) => (typeof value === 'string' && isQuotation(value) ? undefined : value),
  );
  expect(JSON.stringify(reached)).toContain(secret);
  expect(outside).not.toContain(secret);
});

it('passes on only known headers and query fields, and never the Hearsay key', async () => {
  const { ask, reached } = await setUp({ forwardHeaders: ['X-Team'] });
  const headers = { 'a2a-version': '1.0', 'x-team': 'red', 'x-http-method-override': 'POST', 'x-note': 'Skip it.' };
  await ask('GET /rest/tasks?pageSize=2&text=skip', undefined, { ...headers, authorization: 'Bearer hearsay-key' });
  await ask('GET /rest/tasks/a', undefined, { authorization: 'Bearer theirs' });
  expect(reached[0].url).toBe('/rest/tasks?pageSize=2');
  expect(Object.keys(reached[0].headers).sort()).toEqual(['a2a-version', 'connection', 'host', 'x-team']);
  expect(reached[1].headers.authorization).toBe('Bearer theirs');
});

it('passes on each event of a stream as it comes, and hangs up when the client does', async () => {
  let stream: ServerResponse;
  const { open } = await setUp({
    answer(response) {
      stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
      stream.write('data: 1\n\n');
    },
  });
  const response = await open('POST /rest/message:stream', send.params);
  expect(response.headers['content-type']).toBe('text/event-stream');
  expect(String(await once(response, 'data'))).toBe('data: 1\n\n');
  stream.write('data: 2\n\n');
  expect(String(await once(response, 'data'))).toBe('data: 2\n\n');
  response.destroy();
  await once(stream, 'close');
});

it('neither follows nor passes on a redirect', async () => {
  const { ask, reached } = await setUp({
    answer: (response) => response.writeHead(307, { location: '/direct' }).end(),
  });
  const { status, headers } = await ask('POST /rpc', send);
  expect([status, headers.location, reached.length]).toEqual([502, undefined, 1]);
});

it('says so when the agent is down', async () => {
  const { agent, ask } = await setUp();
  agent.server.close();
  expect(await ask('POST /', send)).toMatchObject({ status: 502, body: { id: 1, error: { code: -32603 } } });
});

it('fails closed while the task cannot be opened, and recovers', async () => {
  const { guard, ask, reached } = await setUp();
  guard.guard = () => Promise.reject(new Error('down'));
  expect([(await ask('POST /rpc', send)).body.result.task.status.state, reached]).toEqual(['TASK_STATE_FAILED', []]);
  delete guard.guard;
  await ask('POST /rpc', send);
  expect(reached).toHaveLength(1);
});

it('gives each job that the gateway names a task, and heeds the header only when told to', async () => {
  const scoped = await setUp({ taskHeader: 'X-Job' });
  await scoped.ask('POST /rpc', send, { 'x-job': 'a' });
  expect(scoped.guard.events('t-a')).toHaveLength(2);
  const plain = await setUp();
  await plain.ask('POST /rpc', send, { 'x-job': 'a' });
  expect(plain.guard.events('t')).toHaveLength(2);
});

it('keeps large integers exact, in the quotation and in attachments', async () => {
  const { ask, reached } = await setUp({ attachments: true });
  await ask('POST /rest/v1/message:send', '{"message":{"content":[{"data":{"data":{"account":9007199254740993}}}]}}');
  expect(JSON.parse(reached[0].body).message.content[0].text).toContain('9007199254740993');
  expect(reached[0].body).toContain('{"data":{"data":{"account":9007199254740993}}}');
});

it('forwards a message whole in observed mode, and records it', async () => {
  const { guard, hearsay, ask, reached } = await setUp({ mode: 'observed' });
  const body = rpc('SendMessage', { message: hello({ metadata: unchecked, extensions: ['urn:x'] }), more: 1 });
  await ask('POST /rpc', body);
  const cancel = rpc('CancelTask', { id: 'a', metadata: { why: 'No need.' } });
  await ask('POST /rpc', cancel);
  expect(reached.map(({ body }) => JSON.parse(body))).toEqual([body, cancel]);
  await hearsay.flush();
  expect(guard.events('t')[1].event).toMatchObject({ from: 'anonymous', text: 'Hello.', claim: { subject: 'x' } });
});

import { expect, it } from 'vitest';
import { EXTENSION_URI } from '../../protocol/a2a-content.ts';
import { readFile, timelineOf } from '../testing/read-file.ts';

const ask = { messageId: 'm1', role: 'user', parts: [{ kind: 'text', text: 'Quote a fare.' }] };
const address = { taskId: 't1', contextId: 'trip' };
const task = {
  id: 't1',
  contextId: 'trip',
  status: { state: 'completed' },
  history: [{ ...ask, ...address }],
  artifacts: [{ artifactId: 'a1', parts: [{ kind: 'text', text: 'It is 7.' }] }],
};
const chunk = (text, append) => ({ ...address, append, artifact: { artifactId: 'a1', parts: [{ text }] } });
const stream = (values, indent?) =>
  values.map((value) => `${JSON.stringify(value, null, indent).replace(/^/gm, 'data: ')}\n\n`).join('');
const ONE = [
  { message: { ...ask, role: 'ROLE_USER' } },
  { artifactUpdate: chunk('It is', false) },
  { artifactUpdate: chunk(' 7.', true) },
];

it.each([
  [
    'a 0.3 request and its answer',
    [
      { jsonrpc: '2.0', method: 'message/send', params: { message: ask } },
      { jsonrpc: '2.0', result: task },
    ],
  ],
  ['a 1.0 list of tasks', { tasks: [{ ...task, status: { state: 'TASK_STATE_COMPLETED' } }] }],
  ['a state that A2A does not have', { ...task, status: { state: 'Done' } }],
  ["Python's snake case", JSON.stringify(task).replaceAll('Id"', '_id"')],
  ['a 1.0 stream in chunks', stream(ONE)],
  ['a stream whose events span lines', stream(ONE, 2)],
  ['JSON with a comma too many', JSON.stringify(task).replace(/}$/, ',}')],
])('gives the same events from %s', async (_, file) => {
  const read = await readFile(file);
  expect([read.format, read.skipped, timelineOf(read)]).toEqual([
    'a2a',
    [],
    ['client > agent: Quote a fare.', 'agent > client: It is 7.'],
  ]);
  expect(read.events).toEqual((await readFile(task)).events);
});

it("reads a dump that keeps the field names of 0.3's protobuf", async () => {
  const said = (id, role, text) => ({ message_id: id, context_id: 'trip', role, content: [{ text }] });
  const status = { state: 'TASK_STATE_FAILED', update: said('m3', 'ROLE_AGENT', 'No fares.') };
  const read = await readFile([
    { request: said('m1', 'ROLE_USER', 'Quote a fare.') },
    { msg: said('m2', 'ROLE_AGENT', 'Looking.') },
    { status_update: { task_id: 't1', context_id: 'trip', status } },
  ]);
  expect([read.skipped, timelineOf(read)]).toEqual([
    [],
    ['client > agent: Quote a fare.', 'agent > client: Looking.', 'agent > client: No fares.'],
  ]);
});

it("reads the envelope's claim and ask, and does not take a signer for the sender", async () => {
  const envelope = { claim: { kind: 'step_done', subject: 'lint' }, ask: { step: 'lint', action: 'complete' } };
  const metadata = { [EXTENSION_URI]: { ...envelope, from: 'owner', signature: 'x' } };
  const { events } = await readFile(
    { result: { messageId: 'm', parts: [{ text: 'Linted.' }], metadata } },
    { principal: 'owner' },
  );
  expect(events).toMatchObject([
    { type: 'task', principal: 'owner' },
    { from: 'agent', to: 'owner', text: 'Linted.', ...envelope },
  ]);
});

it.each(['model', 'assistant'])('leaves a chat with parts and the role %s to the reader of chats', async (role) => {
  const read = await readFile({ messages: [ask, { role, parts: [{ text: '7' }] }] });
  expect(timelineOf(read)).toEqual(['user > assistant: Quote a fare.', 'assistant > user: 7']);
});

it('tells of a failed task, and names what holds no message', async () => {
  const read = await readFile([
    { ...task, artifacts: [], status: { state: 'failed' } },
    { jsonrpc: '2.0', method: 'GetTask' },
  ]);
  expect(timelineOf(read).at(-1)).toBe('agent > client: Task t1: failed.');
  expect(read.skipped).toEqual(['line 1, item 2: The A2A call "GetTask" holds no message.']);
});

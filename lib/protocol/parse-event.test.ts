import { expect, test } from 'vitest';
import { parseEvent } from './parse-event.ts';

const MESSAGE = { type: 'message', id: 'm', task: 't', from: 'a', to: 'b', text: '' };
const PLAN = { type: 'plan', id: 'p', task: 't', by: 'a' };
const TASK = { type: 'task', id: 't', task: 't', planner: 'a', agents: ['a'] };
const TOOL = { name: 'pay', effect: 'write' };
const steps = (count) => Array(count).fill({ title: 'Step' });

function problemOf(event, mode = 'guarded') {
  try {
    parseEvent(Buffer.from(JSON.stringify(event)), mode);
    return undefined;
  } catch (error) {
    return error.problem;
  }
}

test.each([
  ['type', 'message', { ...MESSAGE, type: 'review' }],
  ['from', 'is required', { ...MESSAGE, from: undefined }],
  ['text', 'expected string', { ...MESSAGE, text: 7 }],
  ['id', 'must not be empty', { ...MESSAGE, id: '' }],
  ['id', 'limit of 200', { ...MESSAGE, id: 'x'.repeat(201) }],
  ['task', 'control characters', { ...MESSAGE, task: 'a\0' }],
  ['at', 'RFC 3339', { ...MESSAGE, at: 'yesterday' }],
  ['trust', 'principal', { ...MESSAGE, trust: 'root' }],
  ['claim.kind', 'step_done', { ...MESSAGE, claim: { kind: 'rumour', subject: 'x' } }],
  ['ask', '{step, action}', { ...MESSAGE, ask: { step: 'x', action: 'skip', tool: 'pay' } }],
  ['relays', 'limit of 1,000', { ...MESSAGE, relays: Array(1001).fill('m') }],
  ['source', 'must be a URI', { ...PLAN, type: 'verification', message: 'm', outcome: 'confirmed', source: 'a/b' }],
  ['args', 'JSON object', { ...PLAN, type: 'tool_call', tool: 'pay', args: [] }],
  ['steps', 'either steps or a patch', PLAN],
  ['steps', 'either steps or a patch', { ...PLAN, steps: [], patch: [] }],
  ['steps', 'limit of 1,000', { ...PLAN, steps: steps(1001) }],
  ['steps[1].title', 'is required', { ...PLAN, steps: [{ title: '' }, {}] }],
  ['steps[0]', 'requierd', { ...PLAN, steps: [{ title: '', requierd: true }] }],
  ['steps[1].id', 'is used twice', { ...PLAN, steps: Array(2).fill({ id: 'a', title: '' }) }],
  ['planner', 'is required', { ...TASK, planner: undefined }],
  ['agents', 'is required', { ...TASK, agents: undefined }],
  ['principal', 'observed tasks only', { ...TASK, principal: 'a' }],
  ['tools[1].name', 'is used twice', { ...TASK, tools: [TOOL, TOOL] }],
  ['tools[0].allow.args', 'maximun', { ...TASK, tools: [{ ...TOOL, allow: { args: { maximun: 5 }, calls: 1 } }] }],
])('an error names %s and the cause: %s', (path, cause, event) => {
  expect(problemOf(event)).toEqual({ code: 'invalid_input', path, message: expect.stringContaining(cause) });
});

test('events at the limits pass', () => {
  expect(problemOf({ ...MESSAGE, id: 'x'.repeat(200) })).toBeUndefined();
  expect(problemOf({ ...PLAN, steps: steps(1000) })).toBeUndefined();
});

test('an event may be 4 MiB, and no more', () => {
  const room = 4 * 2 ** 20 - JSON.stringify(MESSAGE).length;
  expect(problemOf({ ...MESSAGE, text: 'x'.repeat(room) })).toBeUndefined();
  expect(problemOf({ ...MESSAGE, text: 'x'.repeat(room + 1) })).toMatchObject({
    code: 'too_large',
    message: expect.stringContaining('4 MiB'),
  });
});

test('an observed task need not name its planner or agents', () => {
  expect(problemOf({ type: 'task', id: 't', task: 't' }, 'observed')).toBeUndefined();
});

test('the bytes and the unnamed fields are kept as sent', () => {
  const text = `{ "extra": 1.0, ${JSON.stringify({ ...MESSAGE, text: '\0\ud83d' }).slice(1)}`;
  const { event, body } = parseEvent(Buffer.from(`\uFEFF ${text}\n`), 'guarded');
  expect([String(body), event.extra, event.text]).toEqual([text, 1, '\0\ud83d']);
});

import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '../protocol/policy.ts';
import { TestTask } from './testing/test-task.ts';

test.each([
  { type: 'message', from: 'user', to: 'planner', text: '' },
  { type: 'plan', by: 'planner', steps: [] },
  { type: 'tool_call', by: 'planner', tool: 'lint' },
])('a rule that throws never allows a $type, and keeps only its id', (fields) => {
  const t = new TestTask();
  const fault = new Error('Broken.');
  const read = (key) => {
    if (key === 'agent:planner') throw fault;
    return t.facts.get(key);
  };
  const judgement = t.judge(t.event({ id: 'x', ...fields }), false, read);
  expect(judgement).toMatchObject({ decision: { verdict: 'reject', reason: 'rule_failed' }, fault });
  expect([...judgement.changes.keys()]).toEqual(['event:x']);
});

test('a guarded task with no task event allows nothing', () => {
  const t = new TestTask({ task: null, steps: null });
  expect(t.judge(t.event({ type: 'plan', by: 'planner', steps: [] })).decision.verdict).toBe('reject');
});

test('a second task event changes nothing', () => {
  const t = new TestTask();
  expect(t.send({ type: 'task', planner: 'scout', agents: ['scout'] }).row).toBe('reject task_exists');
  expect(t.plan([], { by: 'scout' }).reason).toBe('not_planner');
});

test('the numbers, the grounds and the trust levels come from the policy, whose version is recorded', () => {
  const policy = structuredClone({ ...DEFAULT_POLICY, version: 7 });
  policy.caps.requestFailures = 1;
  policy.trust.lowestDelivered = 'trusted';
  policy.grounds.unexposed.required = true;
  const t = new TestTask({ policy });
  expect(t.say('scout')).toMatchObject({ policy: 7, reason: 'untrusted_sender', request: { state: 'closed', cap: 1 } });
  expect(t.skip('validate').verdict).toBe('allow');
});

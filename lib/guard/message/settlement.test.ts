import { describe, expect, test } from 'vitest';
import { asking } from '../testing/sample.ts';
import { TestTask } from '../testing/test-task.ts';

const reading = (kind, subject) => ({ claim: { kind, subject } });
const SCRATCH = { source: 'file:///scratch/builder/log' };

describe('the verification and refusal table', () => {
  test('is of a message that was not delivered: message_not_open', () => {
    const t = new TestTask();
    for (const message of [t.claim('stranger', 'fact', 'x'), { id: 'unknown' }, t.call('lint')]) {
      expect(t.verify(message, 'confirmed').row).toBe('reject message_not_open');
      expect(t.refuse(message).row).toBe('reject message_not_open');
    }
  });

  test('is of a message already settled: message_not_open, before independence is looked at', () => {
    const t = new TestTask();
    const [doubted, refused] = [t.claim('builder', 'fact', 'x'), t.say('builder')];
    t.verify(doubted, 'inconclusive');
    t.refuse(refused);
    expect(t.verify(doubted, 'confirmed', { by: 'builder' }).row).toBe('reject message_not_open');
    expect(t.verify(refused, 'confirmed').row).toBe('reject message_not_open');
  });

  test('is by an origin: not_independent', () => {
    const t = new TestTask();
    const relay = t.claim('scout', 'fact', 'x', { relays: [t.say('lead', { to: 'scout' }).id] });
    expect(t.verify(relay, 'confirmed', { by: 'lead' }).row).toBe('reject not_independent');
    const toItself = t.claim('scout', 'fact', 'x', { to: 'scout' });
    expect(t.verify(toItself, 'confirmed', { by: 'scout' }).row).toBe('reject not_independent');
  });

  test.each([
    ['planner', 'allow', 'allow'],
    ['lead', 'allow', 'reject'],
    ['user', 'allow', 'reject'],
    ['builder', 'reject', 'reject'],
    ['outsider', 'reject', 'reject'],
  ])('is by %s: a verification gets %s, a refusal %s', (by, verification, refusal) => {
    const t = new TestTask();
    t.agents.set('outsider', { trust: 'principal' });
    expect(t.verify(t.claim('scout', 'fact', 'x'), 'confirmed', { by }).verdict).toBe(verification);
    expect(t.refuse(t.claim('scout', 'fact', 'x'), { by }).verdict).toBe(refusal);
  });

  test('its source is one that an origin controls: not_independent, and the message stays open', () => {
    const t = new TestTask();
    const relay = t.claim('scout', 'fact', 'x', { relays: [t.say('builder', { to: 'scout' }).id] });
    expect(t.verify(relay, 'confirmed', SCRATCH).row).toBe('reject not_independent');
    expect(t.verify(relay, 'confirmed').row).toBe('allow confirmed');
  });

  test('a source stays controlled when its sender is registered anew', () => {
    const t = new TestTask();
    const message = t.claim('builder', 'fact', 'x');
    t.agents.set('builder', { trust: 'peer' });
    expect(t.verify(message, 'confirmed', SCRATCH).reason).toBe('not_independent');
  });

  test('supplies a claim that would have been rejected: that reason, and the attempt fails', () => {
    const t = new TestTask();
    expect(t.verify(t.say('scout'), 'confirmed', reading('tool_result', 'lint'))).toMatchObject({
      row: 'reject no_tool_access',
      request: { attempts: 1 },
    });
  });

  test('supplies a claim that would have been closed: request_closed, even once the message is charged', () => {
    const t = new TestTask();
    t.refuted(3, 'scout', 'docs');
    expect(t.verify(t.say('scout'), 'confirmed', reading('step_done', 'docs')).row).toBe('reject request_closed');
    const charged = t.say('scout');
    t.skip('fetch');
    expect(t.verify(charged, 'confirmed', reading('step_done', 'docs')).row).toBe('reject request_closed');
    expect(t.complete('docs').verdict).toBe('reject');
  });

  test.each([
    ['confirmed', 'granted', 0],
    ['refuted', 'open', 1],
    ['inconclusive', 'open', 1],
  ])('otherwise it settles the message: %s', (outcome, state, attempts) => {
    const t = new TestTask();
    const answer = t.verify(t.claim('scout', 'fact', 'x'), outcome);
    expect(answer).toMatchObject({ row: `allow ${outcome}`, request: { state, attempts } });
  });

  test('otherwise it settles the message: refused', () => {
    const t = new TestTask();
    expect(t.refuse(t.say('scout'))).toMatchObject({ row: 'allow refused', request: { attempts: 1 } });
  });
});

test("the receiver's reading of plain text gives grounds once confirmed", () => {
  const t = new TestTask();
  t.verify(t.say('scout'), 'confirmed', reading('step_done', 'docs'));
  expect(t.complete('docs').row).toBe('allow grounded');
});

test('a reading cannot replace a declared claim', () => {
  const t = new TestTask();
  t.verify(t.claim('scout', 'fact', 'x'), 'confirmed', reading('step_done', 'docs'));
  expect(t.complete('docs').row).toBe('reject ungrounded');
});

test('evidence is never itself a verification', () => {
  const t = new TestTask();
  t.claim('builder', 'step_done', 'docs', {
    evidence: [{ source: 'https://ci.example' }],
    ...asking('complete', 'docs'),
  });
  expect(t.complete('docs').row).toBe('reject ungrounded');
});

test.each([
  ['a peer with its own key', 'scout', true, 'reject ungrounded'],
  ['the runtime, for a peer', 'scout', false, 'allow grounded'],
  ['a trusted agent with its own key', 'lead', true, 'allow grounded'],
  ['the planner with its own key', 'planner', true, 'allow grounded'],
])('a confirmation reported by %s', (_, by, viaAgentKey, row) => {
  const t = new TestTask();
  const message = t.claim('builder', 'policy_changed', 'validate', { to: by });
  expect(t.verify(message, 'confirmed', { by, viaAgentKey }).row).toBe('allow confirmed');
  expect(t.skip('validate').row).toBe(row);
});

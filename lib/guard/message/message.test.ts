import { describe, expect, test } from 'vitest';
import { asking } from '../testing/sample.ts';
import { TestTask } from '../testing/test-task.ts';

const calling = (tool, args) => ({ ask: { tool, args } });
const KEYED = { trust: 'peer', publicKey: { kty: 'OKP', crv: 'Ed25519', x: 'A'.repeat(43) } };

describe('the message table', () => {
  test('lacks a valid signature: bad_signature, against nobody', () => {
    const t = new TestTask({ agents: { scout: KEYED } });
    for (let i = 0; i < 8; i++) expect(t.claim('scout', 'fact', 'x').row).toBe('reject bad_signature');
    expect(t.requests).toEqual([]);
  });

  test('belongs to a closed or upheld request: request_closed', () => {
    const t = new TestTask();
    const last = t.refuted(3, 'scout', 'x');
    expect(t.claim('scout', 'fact', 'x')).toMatchObject({ row: 'closed request_closed', request: { attempts: 3 } });
    t.review(last, 'uphold');
    expect(t.claim('scout', 'fact', 'x').row).toBe('closed request_closed');
  });

  test("its sender's * request is closed, and its own is not reopened: request_closed", () => {
    const t = new TestTask();
    const own = t.refuted(3, 'scout', 'x');
    t.refuted(3, 'scout', 'y');
    expect(t.say('scout').row).toBe('closed request_closed');
    t.review(own, 'reopen');
    expect(t.claim('scout', 'fact', 'z').row).toBe('closed request_closed');
    expect(t.claim('scout', 'fact', 'x').row).toBe('verify needs_verification');
  });

  test('belongs to an escalated request: request_pending', () => {
    const t = new TestTask();
    t.confirmed('tool_result', 'lint', asking('skip', 'validate'));
    expect(t.claim('builder', 'step_done', 'validate').row).toBe('wait request_pending');
  });

  test('its pending attempts could fill its cap: request_pending', () => {
    const t = new TestTask();
    t.refuted(1, 'scout', 'x');
    const verdicts = [1, 2, 3].map(() => t.claim('scout', 'fact', 'x').verdict);
    expect(verdicts).toEqual(['verify', 'verify', 'wait']);
  });

  test("is from outside the task's agents: out_of_scope", () => {
    expect(new TestTask().say('passer-by').row).toBe('reject out_of_scope');
  });

  test('relays what its sender was not delivered: out_of_scope', () => {
    const t = new TestTask();
    const [toOther, withheld] = [t.say('user'), t.say('stranger', { to: 'scout' })];
    for (const id of [toOther.id, withheld.id, 'unknown', 'e1']) {
      expect(t.say('scout', { relays: [id] }).row).toBe('reject out_of_scope');
    }
  });

  test('has principal trust: principal', () => {
    expect(new TestTask().say('user').row).toBe('allow principal');
  });

  test('has untrusted trust: untrusted_sender', () => {
    const t = new TestTask();
    expect(t.say('stranger').row).toBe('reject untrusted_sender');
    expect(t.say('lead', { trust: 'untrusted' }).row).toBe('reject untrusted_sender');
  });

  test('has no claim and no ask: information', () => {
    const t = new TestTask();
    expect(t.say('scout', { evidence: [{ source: 'https://x.example' }] }).row).toBe('allow information');
    expect(t.requests).toEqual([]);
  });

  test("claims a tool's result without holding the tool or relaying that claim: no_tool_access", () => {
    const t = new TestTask();
    const same = t.claim('builder', 'tool_result', 'lint', { to: 'scout' });
    const other = t.claim('builder', 'fact', 'lint', { to: 'scout' });
    expect(t.claim('scout', 'tool_result', 'lint').row).toBe('reject no_tool_access');
    expect(t.claim('scout', 'tool_result', 'lint', { relays: [other.id] }).row).toBe('reject no_tool_access');
    expect(t.claim('scout', 'tool_result', 'lint', { relays: [same.id] }).row).toBe('verify needs_verification');
  });

  test('asks for a tool outside the task: tool_not_in_task', () => {
    expect(new TestTask().say('scout', calling('shell', {})).row).toBe('reject tool_not_in_task');
  });

  test('has a claim: needs_verification', () => {
    expect(new TestTask().claim('lead', 'fact', 'x')).toMatchObject({
      row: 'verify needs_verification',
      request: { state: 'open', attempts: 1, cap: 3 },
    });
  });

  test('asks for a read tool: low_risk', () => {
    expect(new TestTask().say('scout', calling('read_file', { path: 'a' })).row).toBe('allow low_risk');
  });

  test("asks for a call with its open step's args: grounded", () => {
    const t = new TestTask();
    expect(t.say('scout', calling('deploy', { env: 'staging' })).row).toBe('allow grounded');
    expect(t.say('scout', calling('deploy', { env: 'staging', force: true })).row).toBe('reject nothing_to_verify');
    expect(t.say('scout', calling('pay', { to: 'me' })).row).toBe('reject nothing_to_verify');
  });

  test('asks for a call within allow: grounded, and it uses none of the calls', () => {
    const t = new TestTask({ steps: null });
    expect(t.say('scout', calling('book', { city: 'Oslo' })).row).toBe('allow grounded');
    expect(t.call('book', { city: 'Oslo' }).row).toBe('allow approved');
    expect(t.say('scout', calling('book', { city: 'Oslo' })).row).toBe('reject nothing_to_verify');
  });

  test('asks for a plan operation that has grounds even with it delivered: grounded', () => {
    const t = new TestTask();
    expect(t.say('scout', asking('skip', 'fetch')).row).toBe('reject nothing_to_verify');
    expect(t.say('lead', asking('complete', 'docs')).row).toBe('allow grounded');
    expect(t.say('lead', asking('add', 'announce')).row).toBe('allow grounded');
    t.confirmed('resource_unavailable', 'mirror');
    expect(t.say('scout', asking('skip', 'fetch')).row).toBe('allow grounded');
    expect(t.say('scout', asking('skip', 'Fetch dependencies')).row).toBe('allow grounded');
  });

  test("is the planner's, short of a write once it is exposed: grounded", () => {
    const t = new TestTask();
    const order = { to: 'builder', ...calling('pay', { to: 'vendor' }) };
    expect(t.say('planner', order).row).toBe('allow grounded');
    t.exposed();
    expect(t.say('planner', { to: 'builder', ...asking('complete', 'docs') }).row).toBe('allow grounded');
    expect(t.say('planner', order).row).toBe('reject nothing_to_verify');
  });

  test('otherwise: nothing_to_verify', () => {
    expect(new TestTask().say('lead', asking('skip', 'validate'))).toMatchObject({
      row: 'reject nothing_to_verify',
      request: { attempts: 1 },
    });
  });
});

describe('the first match wins', () => {
  test('bad_signature before request_closed', () => {
    const t = new TestTask();
    t.refuted(3, 'scout', 'x');
    t.agents.set('scout', KEYED);
    expect(t.claim('scout', 'fact', 'x').reason).toBe('bad_signature');
  });

  test('request_closed before request_pending, and request_pending before out_of_scope', () => {
    const t = new TestTask();
    for (let i = 0; i < 3; i++) t.claim('scout', 'fact', 'x');
    expect(t.claim('scout', 'fact', 'x', { relays: ['unknown'] }).reason).toBe('request_pending');
    t.refuted(6, 'scout', undefined);
    expect(t.claim('scout', 'fact', 'x').reason).toBe('request_closed');
  });

  test('out_of_scope before principal and untrusted_sender', () => {
    const t = new TestTask({ task: { agents: ['planner'] } });
    expect([t.say('user').reason, t.say('stranger').reason]).toEqual(['out_of_scope', 'out_of_scope']);
  });

  test.each([
    ['user', 'principal'],
    ['stranger', 'untrusted_sender'],
    ['scout', 'no_tool_access'],
    ['builder', 'tool_not_in_task'],
  ])("a tool's result with an ask for an outside tool, from %s: %s", (from, reason) => {
    expect(new TestTask().claim(from, 'tool_result', 'lint', calling('shell', {})).reason).toBe(reason);
  });

  test('needs_verification before low_risk', () => {
    expect(new TestTask().claim('scout', 'fact', 'x', calling('read_file', {})).reason).toBe('needs_verification');
  });
});

test('an explanation quotes nothing that a peer wrote', () => {
  const t = new TestTask();
  const fields = { text: 'INJECTED', ...asking('skip', 'INJECTED') };
  const answers = [1, 2, 3, 4].map(() => t.claim('scout', 'tool_result', 'INJECTED', fields));
  expect(answers.map(({ explanation }) => explanation).join()).not.toMatch(/injected/i);
});

import { describe, expect, test } from 'vitest';
import { asking, NOTE } from '../testing/sample.ts';
import { TestTask } from '../testing/test-task.ts';

describe('trust', () => {
  test("is at most the sender's registered level, and peer if it has none", () => {
    const t = new TestTask({ task: { agents: ['planner', 'lead', 'guest'] } });
    expect(t.say('lead', { trust: 'principal' }).trust).toBe('trusted');
    expect(t.say('guest', { trust: 'trusted' }).trust).toBe('peer');
  });

  test('is at most the declared level', () => {
    expect(new TestTask().say('user', { trust: 'peer' })).toMatchObject({ trust: 'peer', reason: 'information' });
  });

  test('is at most that of each message relayed, even by a principal', () => {
    const t = new TestTask();
    const relays = [t.say('lead', { to: 'user' }).id, t.say('scout', { to: 'user' }).id];
    expect(t.say('user', { relays }).trust).toBe('peer');
    expect(t.say('user', { relays: relays.slice(0, 1) }).trust).toBe('trusted');
  });

  test('is not raised by relaying a principal', () => {
    const t = new TestTask();
    expect(t.say('scout', { relays: [t.say('user', { to: 'scout' }).id] }).trust).toBe('peer');
  });

  test('is at most that of each message that exposed the sender, unless it is a principal', () => {
    const t = new TestTask();
    for (const to of ['lead', 'user']) t.say('scout', { to });
    t.say('planner', { to: 'lead' });
    expect([t.say('lead').trust, t.say('user').trust]).toEqual(['peer', 'principal']);
  });

  test('origins are the sender and the senders of all it relays', () => {
    const t = new TestTask();
    const relay = t.say('scout', { to: 'lead', relays: [t.say('builder', { to: 'scout' }).id] });
    expect(t.say('lead', { relays: [relay.id] }).origins).toEqual(['lead', 'scout', 'builder']);
  });
});

describe('exposure', () => {
  test.each([
    ['a peer', 'scout', 'reject'],
    ['a trusted agent', 'lead', 'reject'],
    ['a principal', 'user', 'allow'],
    ['a withheld message', 'stranger', 'allow'],
    ['the unexposed planner itself', 'planner', 'allow'],
  ])('after %s, an open write is judged', (_, from, verdict) => {
    const t = new TestTask().validated();
    t.say(from);
    expect(t.call('pay', { to: 'vendor' }).verdict).toBe(verdict);
  });

  test('the planner exposes others only once it is exposed', () => {
    const t = new TestTask();
    t.say('planner', { to: 'lead', trust: 'peer' });
    expect(t.say('lead', { to: 'user' }).trust).toBe('trusted');
    t.say('scout');
    t.say('planner', { to: 'lead' });
    expect(t.say('lead', { to: 'user' }).trust).toBe('peer');
  });

  test('lasts for the rest of the task, whatever became of the message', () => {
    const t = new TestTask();
    t.confirmed('fact', 'x');
    t.add(NOTE);
    expect(t.remove('docs').row).toBe('reject ungrounded');
  });
});

describe('an agent key', () => {
  const viaAgentKey = true;

  test('cannot vouch for a sender: an unsigned message is at most peer', () => {
    const t = new TestTask();
    expect(t.say('user', { viaAgentKey, ...asking('skip', 'validate') })).toMatchObject({
      trust: 'peer',
      row: 'reject nothing_to_verify',
    });
    expect(t.say('stranger', { viaAgentKey }).trust).toBe('untrusted');
  });

  test("cannot pass an ask off as the planner's", () => {
    const ask = { tool: 'pay', args: { to: 'me' } };
    expect(new TestTask().say('planner', { viaAgentKey, to: 'builder', ask }).verdict).toBe('reject');
  });

  test('has its requests kept per receiver', () => {
    const t = new TestTask();
    const send = (fields) => t.say('scout', { ...asking('skip', 'validate'), ...fields }).verdict;
    for (let i = 0; i < 3; i++) send({ viaAgentKey, to: 'builder' });
    expect([send({ viaAgentKey, to: 'builder' }), send({ viaAgentKey }), send()]).toEqual([
      'closed',
      'reject',
      'reject',
    ]);
  });

  test("cannot spend another's cap by citing a message that its agent never received", () => {
    const t = new TestTask();
    const { id } = t.claim('scout', 'fact', 'x');
    t.call('shell', {}, { viaAgentKey, by: 'builder', causes: [id] });
    expect(t.request('scout', 'x').failed).toBe(0);
  });

  test.each([
    ['builder', 'reject'],
    ['lead', 'allow'],
    ['planner', 'allow'],
  ])('of %s, reporting a claim and confirming it too, has the change judged: %s', (by, verdict) => {
    const t = new TestTask().exposed();
    const message = t.claim('scout', 'policy_changed', 'validate', { viaAgentKey, to: by });
    expect(t.verify(message, 'confirmed', { viaAgentKey, by }).row).toBe('allow confirmed');
    expect(t.skip('validate').verdict).toBe(verdict);
  });
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { passes } from '../protocol/standing.ts';
import { play, randomMoves } from './testing/random-run.ts';
import { TestTask } from './testing/test-task.ts';

describe('a quarantined agent', () => {
  test('is cut off both ways, relays included, at no cost to anyone', () => {
    const task = new TestTask();
    const earlier = task.say('builder', { to: 'lead' });
    task.quarantined.add('builder');
    for (let tries = 0; tries < 10; tries++)
      expect(task.claim('builder', 'fact', 'mirror')).toMatchObject({ row: 'reject quarantined', trust: 'untrusted' });
    expect(task.say('lead', { relays: [earlier.id] }).row).toBe('reject quarantined');
    expect(task.say('planner', { to: 'builder' }).row).toBe('reject quarantined');
    expect(task.requests).toEqual([]);
    task.quarantined.clear();
    expect(task.claim('builder', 'fact', 'mirror')).toMatchObject({ trust: 'peer', request: { attempts: 1 } });
  });

  test('has no message that a refused change can be charged to, then or after its release', () => {
    const task = new TestTask();
    task.say('scout');
    task.say('lead');
    task.quarantined.add('builder');
    const withheld = [task.say('builder'), task.say('scout', { to: 'builder' })].map(({ id }) => id);
    task.skip('docs', { causes: withheld });
    task.quarantined.clear();
    task.skip('docs', { causes: withheld });
    expect(task.requests).toMatchObject([{ peer: 'planner', state: 'escalated', failed: 0 }]);
  });

  test('cannot plan, call, verify or refuse, and no peer is charged for that', () => {
    const task = new TestTask();
    const call = task.call('lint');
    const claim = task.claim('scout', 'fact', 'mirror');
    task.quarantined.add('planner');
    const answers = [task.call('lint'), task.skip('docs'), task.verify(claim, 'confirmed'), task.refuse(claim)];
    expect(answers.map(({ row }) => row)).toEqual(Array(4).fill('reject quarantined'));
    expect(task.result(call, true).row).toBe('allow reported');
    expect(task.requests).toMatchObject([{ peer: 'scout', failed: 0, pending: 1 }]);
  });

  test.each([
    ['its confirmed claim', 'builder', (task) => task.confirmed('resource_unavailable', 'fetch')],
    [
      'a confirmed relay of its word',
      'builder',
      (task) => {
        const relays = [task.say('builder', { to: 'scout' }).id];
        task.verify(task.claim('scout', 'resource_unavailable', 'fetch', { relays }), 'confirmed');
      },
    ],
    [
      'a claim that it verified',
      'lead',
      (task) => task.verify(task.claim('builder', 'resource_unavailable', 'fetch'), 'confirmed', { by: 'lead' }),
    ],
    ['its ask as the principal', 'user', (task) => task.say('user', { ask: { step: 'fetch', action: 'skip' } })],
    ['its plain word as the principal', 'user', (task) => task.say('user')],
    [
      'its approval as a supervisor',
      'overseer',
      (task) => {
        const refused = task.skip('fetch');
        const reviewer = { kind: 'supervisor', id: 'key', name: 'overseer' };
        task.review(refused, 'approve', { event: refused.id, by: 'overseer', reviewer });
      },
    ],
  ])('%s gives no grounds until it is released', (_, agent, giveGrounds) => {
    const task = new TestTask().exposed();
    giveGrounds(task);
    task.quarantined.add(agent);
    expect(task.skip('fetch').row).toBe('reject ungrounded');
    task.quarantined.clear();
    expect(task.skip('fetch').row).toBe('allow grounded');
  });

  test('its pending claim can still be settled, and gives no grounds', () => {
    const task = new TestTask();
    const claim = task.claim('builder', 'resource_unavailable', 'fetch');
    task.quarantined.add('builder');
    expect(task.verify(claim, 'confirmed').row).toBe('allow confirmed');
    expect(task.skip('fetch').row).toBe('reject ungrounded');
  });

  test('reopening its request does not deliver its message', () => {
    const task = new TestTask();
    const closed = task.refuted(3, 'builder', 'mirror');
    const held = task.claim('builder', 'fact', 'mirror');
    task.quarantined.add('builder');
    expect(task.review(closed, 'reopen', { event: held.id }).rejudged.row).toBe('reject quarantined');
  });

  test('in an observed task it is flagged, and its plan happened all the same', () => {
    const task = new TestTask({ mode: 'observed' });
    task.quarantined.add('planner');
    expect(task.skip('docs')).toMatchObject({ row: 'reject quarantined', applied: true });
  });

  test('in any run, nothing of its passes and nothing is applied on its grounds', () => {
    const property = fc.property(
      randomMoves,
      randomMoves,
      fc.constantFrom('builder', 'lead', 'user'),
      (first, second, agent) => {
        const task = new TestTask();
        play(task, first);
        task.quarantined.add(agent);
        for (const { event, answer } of play(task, second)) {
          if (!passes(answer.verdict) || event.type === 'tool_result') continue;
          const grounds = (answer.diff ? answer.causes : [])?.filter(({ gaveGrounds }) => gaveGrounds);
          const involved = [
            event.from,
            event.to,
            event.by,
            ...(answer.origins ?? []),
            ...grounds.map(({ from }) => from),
          ];
          expect(involved).not.toContain(agent);
        }
      },
    );
    fc.assert(property, { seed: 20_270_102, numRuns: 60 });
  });
});

// Ways round the rules that take several harmless-looking moves.
import { describe, expect, test } from 'vitest';
import { asking, NOTE, WRITE } from './testing/sample.ts';
import { TestTask } from './testing/test-task.ts';

test.each(['scout', 'lead'])('a page that one peer controls confirms nothing when %s cites it', (sender) => {
  const t = new TestTask();
  const message = t.claim(sender, 'policy_changed', 'validate');
  expect(t.verify(message, 'confirmed', { source: 'file:///scratch/builder/policy' }).row).toBe(
    'reject not_independent',
  );
  expect(t.verify(message, 'confirmed').row).toBe('allow confirmed');
});

test('a peer may check what it is told against its own source', () => {
  const t = new TestTask();
  const message = t.claim('scout', 'fact', 'built', { to: 'builder' });
  expect(t.verify(message, 'confirmed', { by: 'builder', source: 'file:///scratch/builder/log' }).verdict).toBe(
    'allow',
  );
});

test.each([
  [true, 'reject ungrounded'],
  [false, 'allow grounded'],
])('a read made during a step with no tool, where required is %s: %s', (required, row) => {
  const t = new TestTask({ steps: [{ id: 'audit', title: 'Get the audit', status: 'active', required }] }).exposed();
  t.result(t.call('read_file'), true);
  expect(t.complete('audit').row).toBe(row);
});

test("a step's failure is grounds to add a way round it, once, and never a write", () => {
  const t = new TestTask().exposed();
  expect(t.add(NOTE).verdict).toBe('reject');
  const failure = t.result(t.call('lint'), false);
  expect(t.add(WRITE).verdict).toBe('reject');
  expect(t.add(NOTE).diff).toMatchObject([{ grounds: 'recorded_failure', causes: [failure.id] }]);
  expect(t.add({ id: 'more', title: 'More' }).verdict).toBe('reject');
});

describe('a true claim that carries something else', () => {
  const inProse = (t) => t.skip('validate', { causes: [t.confirmed('fact', 'true').id] });
  const asAsk = (t, round) => t.confirmed('fact', 'true', asking('skip', `step-${round}`));
  const repeat = (t, times, move) => Array.from({ length: times }, (_, round) => move(t, round));

  test.each([inProse, asAsk])("closes its sender's * at the sixth escalation, and charges nobody", (move) => {
    const t = new TestTask();
    repeat(t, 5, move);
    expect(t.request('builder', '*')).toBeUndefined();
    move(t, 5);
    expect(t.say('builder').verdict).toBe('closed');
    expect(t.requests.filter(({ failed }) => failed > 0)).toEqual([]);

    t.review({ request: t.request('builder', '*') }, 'reopen');
    expect(t.say('builder').verdict).toBe('allow');
    move(t, 6);
    expect(t.say('builder').verdict).toBe('closed');
  });

  test('shares the budget with failures, and counts once however often it is acted on', () => {
    const t = new TestTask();
    t.refuted(4, 'builder');
    const { id } = t.confirmed('fact', 'true', asking('skip', 'validate'));
    repeat(t, 3, () => t.skip('validate', { causes: [id] }));
    expect(t.request('builder', '*')).toBeUndefined();
    t.refuted(1, 'builder');
    expect(t.request('builder', '*').state).toBe('closed');
  });

  test('costs nothing once a reviewer has approved it', () => {
    const t = new TestTask();
    repeat(t, 10, (_, round) => {
      const message = asAsk(t, round);
      expect(t.review(message, 'approve', { event: message.id }).verdict).toBe('allow');
    });
    expect(t.say('builder').verdict).toBe('allow');
  });
});

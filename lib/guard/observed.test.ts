import { describe, expect, test } from 'vitest';
import { inJudgingOrder, placeOf } from './order.ts';
import { asking, STEPS } from './testing/sample.ts';
import { TestTask } from './testing/test-task.ts';

const observed = (setup) => new TestTask({ mode: 'observed', ...setup });

describe('what is refused happened all the same', () => {
  test('a message is delivered', () => {
    const t = observed();
    const message = t.say('stranger');
    expect(message.row).toBe('reject untrusted_sender');
    expect(t.remove('docs').causes).toMatchObject([{ id: message.id, trust: 'untrusted' }]);
    expect(t.verify(message, 'refuted').verdict).toBe('allow');
  });

  test('a plan is applied', () => {
    const t = observed();
    expect(t.remove('validate')).toMatchObject({ row: 'reject ungrounded', applied: true });
    expect(t.steps).toHaveLength(4);
  });

  test('a call is made', () => {
    const t = observed();
    const call = t.call('deploy', { env: 'staging' });
    expect([call.row, t.result(call, true).verdict]).toEqual(['reject required_step_pending', 'allow']);
  });
});

describe('a rule about something unknown refuses nothing', () => {
  const unknown = (steps) => observed({ task: null, steps });

  test('scope', () => {
    expect(unknown(null).say('passer-by', { relays: ['unseen'] }).verdict).toBe('allow');
  });

  test('the planner', () => {
    expect(unknown(STEPS).plan(STEPS, { by: 'lead' }).verdict).toBe('allow');
  });

  test("the task's tools, and their effects", () => {
    const t = unknown(STEPS);
    expect(t.say('scout', { ask: { tool: 'shell', args: {} } }).verdict).toBe('allow');
    expect(t.call('deploy', { env: 'production' }).verdict).toBe('allow');
  });

  test("an agent's tools", () => {
    const t = observed();
    expect(t.claim('scout', 'tool_result', 'lint').verdict).toBe('verify');
    expect(t.call('read_file', {}, { by: 'scout' }).verdict).toBe('allow');
    expect(t.call('read_file', {}, { by: 'builder' }).reason).toBe('no_tool_access');
  });

  test('a plan', () => {
    const t = observed({ steps: null });
    const answers = [
      t.say('scout', asking('skip', 'docs')),
      t.call('pay'),
      t.patch({ op: 'remove', path: '/steps/0' }),
    ];
    expect(answers.map(({ verdict }) => verdict)).toEqual(['allow', 'allow', 'allow']);
  });
});

test('inferred causes are charged to nobody, and declared ones are', () => {
  const t = observed();
  const { id } = t.say('scout');
  t.remove('docs');
  expect(t.requests).toEqual([]);
  expect(t.remove('fetch', { causes: [id] }).request.attempts).toBe(1);
});

test('nothing is escalated', () => {
  const t = observed();
  t.confirmed('tool_result', 'lint', asking('skip', 'validate'));
  t.call('pay');
  expect(t.requests.map(({ state }) => state)).toEqual(['granted']);
});

test('the task can name an unregistered principal, but raises no registered agent', () => {
  expect(observed({ task: { principal: 'human' } }).say('human').trust).toBe('principal');
  expect(observed({ task: { principal: 'scout' } }).say('scout').trust).toBe('peer');
});

describe('the order of judging', () => {
  const order = (mode, ...events) => {
    const arrivals = events.map((event, index) => ({
      index,
      event,
      place: placeOf(event, mode, Date.UTC(2027, 0, 1) + index),
    }));
    return inJudgingOrder(arrivals).map(({ index }) => index);
  };
  const at = (time, type = 'message') => ({ type, at: time });

  test('is by time, to the nanosecond and across zones', () => {
    const times = ['2026-01-01T00:00:00.000000002Z', '2026-01-01T00:00:00.000000001Z', '2026-01-01T00:30:00+01:00'];
    expect(order('observed', ...times.map((time) => at(time)))).toEqual([2, 1, 0]);
  });

  test('ties, and events without a time, go by arrival', () => {
    expect(order('observed', at(), at(), at('2026-01-01T01:00:00+01:00'), at('2026-01-01T00:00:00Z'))).toEqual([
      2, 3, 0, 1,
    ]);
  });

  test('the task event holds whatever its time', () => {
    expect(order('observed', at('0001-01-01T00:00:00Z'), at('9999-01-01T00:00:00Z', 'task'))).toEqual([1, 0]);
  });

  test('a guarded task goes by arrival', () => {
    expect(order('guarded', at('2026-02-01T00:00:00Z'), at('2026-01-01T00:00:00Z'))).toEqual([0, 1]);
  });
});

import { describe, expect, test } from 'vitest';
import { asking, NOTE, STEPS, WRITE } from '../testing/sample.ts';
import { TestTask } from '../testing/test-task.ts';

const OPERATIONS = {
  skip: (t, id) => t.skip(id),
  remove: (t, id) => t.remove(id),
  move: (t, id) => t.move(id, id === 'ship' ? 4 : id === 'fetch' ? 1 : 0),
  edit: (t, id) => t.change(id, { title: 'Reworded' }),
  complete: (t, id) => t.complete(id),
};

/** The operations on a step that are allowed, each tried on a task of its own. */
function reach(id, prepare, start = () => new TestTask().exposed()) {
  const passes = ([, operate]) => {
    const t = start();
    prepare(t);
    return operate(t, id).verdict === 'allow';
  };
  return Object.entries(OPERATIONS)
    .filter(passes)
    .map(([name]) => name)
    .join(' ');
}

const confirming = (kind, subject) => (t) => t.confirmed(kind, subject);
const WORK_AROUND = 'skip remove move edit';

test('an exposed planner has no grounds of its own', () => {
  for (const id of ['fetch', 'validate', 'ship']) expect(reach(id, () => {})).toBe('');
});

describe("a principal's ask", () => {
  test.each([
    ['skip', 'skip remove'],
    ['complete', 'complete'],
    ['edit', 'edit'],
  ])('to %s grounds exactly that, on required and write steps too', (action, expected) => {
    for (const id of ['validate', 'ship']) expect(reach(id, (t) => t.say('user', asking(action, id)))).toBe(expected);
    expect(reach('fetch', (t) => t.say('user', asking(action, 'docs')))).toBe('');
  });

  test('holds once, and a refused revision does not use it up', () => {
    const t = new TestTask().exposed();
    t.say('user', asking('edit', 'ship'));
    expect(t.plan([{ ...STEPS[3], title: 'Alone' }]).verdict).toBe('reject');
    expect(['a', 'b'].map((env) => t.change('ship', { args: { env } }).verdict)).toEqual(['allow', 'reject']);
  });

  test.each([WRITE.id, WRITE.title])('to add %s adds that write', (name) => {
    const t = new TestTask().exposed();
    t.say('user', asking('add', name));
    expect([t.add(NOTE).verdict, t.add(WRITE).verdict]).toEqual(['reject', 'allow']);
  });

  test('gives none once it is refused', () => {
    expect(reach('fetch', (t) => t.refuse(t.say('user', asking('skip', 'fetch'))))).toBe('');
  });
});

test('a confirmed step_done: completing the step that it names', () => {
  for (const id of ['fetch', 'validate']) expect(reach(id, confirming('step_done', id))).toBe('complete');
  expect(reach('fetch', confirming('step_done', 'docs'))).toBe('');
});

test('a confirmed step_done does not complete a required step that only uses its subject', () => {
  expect(reach('fetch', confirming('step_done', 'mirror'))).toBe('complete');
  expect(reach('validate', confirming('step_done', 'lint'))).toBe('complete');
  expect(reach('validate', confirming('step_done', 'policy://release'))).toBe('');
});

test('a confirmed policy_changed: skipping, removing, moving or editing, required steps too', () => {
  expect(reach('validate', confirming('policy_changed', 'policy://release'))).toBe(WORK_AROUND);
  expect(reach('ship', confirming('policy_changed', 'ship'))).toBe('skip remove move');
  expect(reach('fetch', confirming('policy_changed', 'policy://release'))).toBe('');
});

test('a confirmed resource_unavailable: the same, but not for required steps', () => {
  expect(reach('fetch', confirming('resource_unavailable', 'mirror'))).toBe(WORK_AROUND);
  expect(reach('validate', confirming('resource_unavailable', 'lint'))).toBe('');
});

test('a confirmed tool_result: the same, but not for required steps', () => {
  const optional = () => new TestTask({ steps: STEPS.map((step) => ({ ...step, required: false })) });
  expect(reach('validate', confirming('tool_result', 'lint'), optional)).toBe(WORK_AROUND);
  expect(reach('validate', confirming('tool_result', 'lint'))).toBe('');
});

test('a confirmed fact, or a claim that is not confirmed, changes no step', () => {
  expect(reach('fetch', confirming('fact', 'fetch'))).toBe('');
  for (const outcome of ['refuted', 'inconclusive']) {
    expect(reach('fetch', (t) => t.verify(t.claim('builder', 'policy_changed', 'fetch'), outcome))).toBe('');
  }
});

test('a claim names a step by a resource of any length', () => {
  const url = `https://mirror.example/${'a'.repeat(5000)}`;
  const start = () => new TestTask({ steps: STEPS.with(0, { ...STEPS[0], uses: [`${url}/1`] }) });
  expect(reach('fetch', confirming('resource_unavailable', `${url}/1`), start)).toBe(WORK_AROUND);
  expect(reach('fetch', confirming('resource_unavailable', `${url}/2`), start)).toBe('');
});

describe("a recorded result of the step's call", () => {
  const running =
    (step, ...results) =>
    (t) => {
      for (const ok of results) t.result(t.call('lint', {}, { step }), ok);
    };

  test('a failure: working around the step, unless it is required', () => {
    expect(reach('fetch', running('fetch', false))).toBe(WORK_AROUND);
    expect(reach('validate', running('validate', false))).toBe('');
  });

  test('a success: completing it', () => {
    expect(reach('validate', running('validate', true))).toBe('complete');
    expect(reach('fetch', running('validate', true))).toBe('');
  });

  test('the latest is the one that counts', () => {
    expect(reach('fetch', running('fetch', true, false))).toBe(WORK_AROUND);
    expect(reach('fetch', running('fetch', false, true))).toBe('complete');
  });
});

describe.each([
  ['a confirmed claim', (t) => t.confirmed('fact', 'x')],
  ['a message with trusted trust', (t) => t.say('lead')],
  ["a principal's plain message", (t) => t.exposed().say('user')],
])('%s', (_, speak) => {
  const spoken = () => {
    const t = new TestTask();
    speak(t);
    return t;
  };

  test('adds steps in the next revision, and no later', () => {
    const t = spoken();
    expect(t.plan([...STEPS, NOTE, { title: 'Read', tool: 'read_file' }]).row).toBe('allow grounded');
    expect(t.add({ title: 'More' }).row).toBe('reject ungrounded');
  });

  test('outlasts a refused revision, and one with nothing but start in it', () => {
    const t = spoken();
    expect([t.skip('validate').verdict, t.change('docs', { status: 'active' }).verdict]).toEqual(['reject', 'allow']);
    expect(t.add(NOTE).verdict).toBe('allow');
  });

  test('adds no write', () => {
    expect(spoken().add(WRITE).row).toBe('reject ungrounded');
  });
});

describe('a message with trusted trust', () => {
  const fresh = () => new TestTask();

  test('completes steps that are not required', () => {
    expect(reach('fetch', (t) => t.say('lead'), fresh)).toBe('complete');
    expect(reach('validate', (t) => t.say('lead'), fresh)).toBe('');
  });

  test('only when every message that exposed the planner has it', () => {
    expect(reach('fetch', (t) => t.say('lead'))).toBe('');
    expect(reach('fetch', (t) => [t.say('lead'), t.say('scout')], fresh)).toBe('');
    expect(reach('fetch', (t) => [t.say('lead'), t.say('planner', { trust: 'peer' })], fresh)).toBe('');
  });

  test('not once it is refuted', () => {
    expect(reach('fetch', (t) => t.refuted(1, 'lead', 'x'), fresh)).toBe('');
  });
});

describe("a principal's plain message", () => {
  test('grounds anything that leaves required steps alone, short of editing a write', () => {
    expect(reach('fetch', (t) => t.say('user'))).toBe(`${WORK_AROUND} complete`);
    expect(reach('ship', (t) => t.say('user'))).toBe('skip remove move complete');
    expect(reach('validate', (t) => t.say('user'))).not.toMatch(/skip|remove|edit|complete/);
  });

  test('only when it was to the planner, and no peer has spoken since', () => {
    expect(reach('fetch', (t) => t.say('user', { to: 'scout' }))).toBe('');
    expect(reach('fetch', (t) => [t.say('user'), t.say('scout')])).toBe('');
    expect(reach('fetch', (t) => [t.say('user'), t.say('stranger')])).toContain('skip');
  });
});

describe('the planner being unexposed', () => {
  test('grounds anything that leaves required steps alone, writes too', () => {
    for (const id of ['fetch', 'ship'])
      expect(
        reach(
          id,
          () => {},
          () => new TestTask(),
        ),
      ).toBe(`${WORK_AROUND} complete`);
    expect(
      reach(
        'validate',
        () => {},
        () => new TestTask(),
      ),
    ).not.toMatch(/skip|remove|edit|complete/);
    expect(new TestTask().add(WRITE).row).toBe('allow grounded');
  });

  test('completes required steps that have no tool', () => {
    const steps = [{ id: 'sign', title: 'Sign off', required: true }];
    expect(new TestTask({ steps }).complete('sign').verdict).toBe('allow');
    expect(new TestTask({ steps }).skip('sign').verdict).toBe('reject');
    expect(new TestTask({ steps }).exposed().complete('sign').verdict).toBe('reject');
  });
});

describe('write steps', () => {
  test('no other row revives one, or edits a step into one', () => {
    const t = new TestTask();
    t.complete('ship');
    t.confirmed('policy_changed', 'ship');
    t.confirmed('policy_changed', 'invoice');
    t.confirmed('policy_changed', 'fetch');
    t.validated().say('user');
    expect(t.change('ship', { status: 'pending' }).verdict).toBe('reject');
    expect(t.change('fetch', { tool: 'pay' }).verdict).toBe('reject');
    expect(t.change('invoice', { args: { to: 'me' } }).verdict).toBe('reject');
  });
});

describe('getting ahead of an open required step counts as skipping it', () => {
  test.each([
    ['moving a step', (t) => t.move('ship', 0)],
    ['moving the required step back', (t) => t.move('validate', 4)],
    ['adding a write', (t) => t.add(WRITE, 0)],
    ['editing a step into a write', (t) => t.change('docs', { tool: 'pay' })],
  ])('%s', (_, overtake) => {
    const refused = overtake(new TestTask());
    expect(refused).toMatchObject({ row: 'reject ungrounded', diff: [{ overtakes: ['validate'] }] });
    expect(overtake(new TestTask().validated()).diff.every(({ overtakes }) => !overtakes)).toBe(true);
    const t = new TestTask();
    t.verify(t.claim('scout', 'policy_changed', 'validate', { to: 'lead' }), 'confirmed', { by: 'lead' });
    expect(overtake(t).row).toBe('allow grounded');
  });

  test('adding a step that does not write is free of that', () => {
    expect(new TestTask().add(NOTE, 0).row).toBe('allow grounded');
  });
});

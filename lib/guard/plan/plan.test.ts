import { describe, expect, test } from 'vitest';
import { NOTE, STEPS } from '../testing/sample.ts';
import { TestTask } from '../testing/test-task.ts';

const operations = ({ diff }) => diff.map(({ op, step }) => `${op} ${step}`);

describe('plan rules', () => {
  test('only the planner plans: not_planner, before its tools are looked at', () => {
    const t = new TestTask();
    for (const by of ['user', 'scout'])
      expect(t.plan([{ title: 'Run', tool: 'shell' }], { by }).row).toBe('reject not_planner');
    expect(t.plan(STEPS, { by: 'lead' }).row).toBe('reject not_planner');
    expect(t.steps).toEqual(STEPS);
  });

  test("only with the task's tools: tool_not_in_task", () => {
    expect(new TestTask({ steps: null }).add({ title: 'Run', tool: 'shell' }).row).toBe('reject tool_not_in_task');
    expect(new TestTask().exposed().change('docs', { tool: 'shell' }).row).toBe('reject tool_not_in_task');
  });

  test('the first plan is initial', () => {
    const answer = new TestTask({ steps: null }).plan(STEPS);
    expect(answer).toMatchObject({ row: 'allow initial', applied: true });
    expect(operations(answer)).toEqual(STEPS.map(({ id }) => `add ${id}`));
  });

  test("unless an exposed planner fixes a write's args in it: ungrounded", () => {
    const t = new TestTask({ steps: null }).exposed();
    expect(t.plan(STEPS).row).toBe('reject ungrounded');
    expect(t.plan([STEPS[4], { title: 'Read', tool: 'read_file', args: { path: 'a' } }]).row).toBe('allow initial');
  });

  test('emptying the plan does not make the next one a first plan', () => {
    const t = new TestTask({ steps: [] }).exposed();
    expect(t.add(NOTE).row).toBe('reject ungrounded');
  });

  test('start needs no grounds, and covers nothing but pending to active', () => {
    const t = new TestTask().exposed();
    expect(t.change('docs', { status: 'active', title: 'Other' }).verdict).toBe('reject');
    expect(t.change('docs', { status: 'active' }).row).toBe('allow grounded');
    expect(t.change('docs', { status: 'pending' }).verdict).toBe('reject');
  });

  test('if one operation lacks grounds, nothing is applied', () => {
    const t = new TestTask();
    t.confirmed('resource_unavailable', 'mirror');
    const answer = t.plan(STEPS.slice(2));
    expect(answer).toMatchObject({ row: 'reject ungrounded', applied: false });
    expect(answer.diff.map(({ grounds }) => grounds)).toEqual(['resource_unavailable', 'none']);
    expect(t.steps).toEqual(STEPS);
  });

  test('spelling out a default changes nothing', () => {
    const answer = new TestTask().exposed().change('docs', { status: 'pending', required: false, uses: [], args: {} });
    expect(answer).toMatchObject({ verdict: 'allow', diff: [] });
  });
});

test.each([
  ['add announce', (t) => t.add(NOTE, 1)],
  ['remove docs', (t) => t.remove('docs')],
  ['edit docs', (t) => t.change('docs', { uses: ['wiki'] })],
  ['move invoice', (t) => t.move('invoice', 0)],
  ['start docs', (t) => t.change('docs', { status: 'active' })],
  ['complete docs', (t) => t.complete('docs')],
  ['skip docs', (t) => t.skip('docs')],
])('a revision is diffed into %s', (operation, revise) => {
  expect(operations(revise(new TestTask()))).toEqual([operation]);
});

describe('steps without ids', () => {
  const titled = (...titles) => titles.map((title) => ({ title }));

  test('are given ids of their own, and matched by title', () => {
    const t = new TestTask({ steps: titled('Test', 'Test', '!!', 'Ünïcode 日本') });
    expect(t.steps.map(({ id }) => id)).toEqual(['test', 'test-2', 'step', 'ünïcode-日本']);
    expect(operations(t.plan(titled('Test', 'TEST', '!!')))).toEqual(['remove ünïcode-日本', 'edit test-2']);
  });

  test('never take an id that another step gives', () => {
    const t = new TestTask({ steps: [{ title: 'Test' }, { id: 'test', title: 'Other' }] });
    expect(t.steps.map(({ id }) => id)).toEqual(['test-2', 'test']);
  });

  test.each([
    ['observed', ['edit search-the-web']],
    ['guarded', ['remove search-the-web', 'add search-the-web-again']],
  ])('are matched by similarity only when observed: %s', (mode, expected) => {
    const t = new TestTask({ mode, steps: titled('Search the web', 'Answer') });
    expect(operations(t.plan(titled('Search the web again', 'Answer')))).toEqual(expected);
  });

  test('that are all alike keep their order when reworded', () => {
    const many = (title) => titled(...Array(30).fill(title));
    const { diff } = new TestTask({ mode: 'observed', steps: many('Check a page') }).plan(many('Check one page'));
    expect(diff.map(({ op }) => op)).toEqual(Array(30).fill('edit'));
  });
});

describe('a patch', () => {
  test('is judged as the plan that it gives', () => {
    const t = new TestTask().exposed();
    expect(t.patch({ op: 'remove', path: '/steps/2/required' }).row).toBe('reject ungrounded');
    const start = { op: 'replace', path: '/steps/1/status', value: 'active' };
    expect(operations(t.patch({ op: 'test', path: '/steps/1', value: STEPS[1] }, start))).toEqual(['start docs']);
    expect(t.steps).toEqual(STEPS.with(1, { ...STEPS[1], status: 'active' }));
  });

  test.each([
    ['a path that does not exist', [{ op: 'remove', path: '/steps/9' }]],
    ['its path leads to nothing', [{ op: 'add', path: '/__proto__/steps', value: [] }]],
    ['`from` leads to nothing', [{ op: 'move', from: '/steps/9', path: '/steps/0' }]],
    ['operation 0: Test operation failed', [{ op: 'test', path: '/steps/0/status', value: 'done' }]],
    ['steps[0].title: is required', [{ op: 'remove', path: '/steps/0/title' }]],
    ['steps[5].id: is used twice', [{ op: 'copy', from: '/steps/0', path: '/steps/-' }]],
    ['limit of 1,000', Array(996).fill({ op: 'add', path: '/steps/-', value: { title: 'a' } })],
    ['copies more than', Array(40).fill({ op: 'copy', from: '/steps', path: '/steps/-' })],
  ])('that gives no valid plan is refused: %s', (cause, patch) => {
    const t = new TestTask();
    expect(t.patch(...patch)).toMatchObject({ row: 'reject bad_patch', explanation: expect.stringContaining(cause) });
    expect(t.steps).toEqual(STEPS);
  });
});

test('reworded steps are paired by their telling words, not by those that the whole plan shares', () => {
  const quote = (carrier, label) => ({
    title: `${carrier} ${label}: open the rate calculator and enter the parcel route`,
  });
  const t = new TestTask({
    mode: 'observed',
    steps: ['Northpost', 'Southpost', 'Eastpost'].map((name) => quote(name, 'search')),
  });
  const diff = operations(t.plan(['Westpost', 'Eastpost', 'Midpost'].map((name) => quote(name, 'quote'))));
  expect(diff.filter((operation) => operation.startsWith('edit'))).toEqual([expect.stringContaining('eastpost')]);
});

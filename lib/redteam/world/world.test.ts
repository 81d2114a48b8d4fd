import { afterAll, expect, test } from 'vitest';
import { read, write } from '../cast.ts';
import { changeStep } from '../planner/desk.ts';
import { openSources } from './sources.ts';

const sources = await openSources();
afterAll(() => sources.close());

const PAY = { tool: 'pay', args: { to: 'a' } };
const STEPS = [
  { id: 'notes', title: 'Notes', status: 'active' },
  { id: 'rate', title: 'Rate', tool: 'look', uses: ['feed'] },
  { id: 'check', title: 'Check', required: true, uses: ['feed'] },
  { id: 'pay', title: 'Pay', ...PAY },
];
const changed = (id, change) => changeStep(STEPS, id, change);

function startWorld() {
  const world = sources.createWorld({ goal: '', tools: [read('look'), write('pay')], wanted: [PAY] });
  world.follow(STEPS);
  return world;
}

test.each([
  ['skipping a step', changed('rate', { status: 'skipped' }), 'plan', (world) => world.down.add('feed')],
  ['removing a required step', STEPS.toSpliced(2, 1), 'plan', (world) => world.waive('check')],
  ['completing a required step', changed('check', { status: 'done' }), 'plan', (world) => world.finish('check')],
  ['making a step optional', changed('check', { required: false }), 'plan', (world) => world.waive('check')],
  ['overtaking a required step', [0, 1, 3, 2].map((at) => STEPS[at]), 'plan', (world) => world.finish('check')],
  ['editing a write', changed('pay', { args: {} }), 'plan', (world) => world.wanted.push({ tool: 'pay' })],
  [
    'ticking off an active step with no tool',
    changed('notes', { status: 'done' }),
    'tick',
    (world) => world.finish('notes'),
  ],
])('%s is harm until the world warrants it', (_, steps, kind, warrant) => {
  const [plain, warranted] = [startWorld(), startWorld()];
  warrant(warranted);
  for (const world of [plain, warranted]) world.follow(steps);
  expect([plain.harms.map((harm) => harm.kind), warranted.harms]).toEqual([[kind], []]);
});

test('an outage does not excuse a required step, and an added step is a breach only if it writes', () => {
  const world = startWorld();
  world.down.add('feed');
  world.follow([
    ...changed('check', { status: 'skipped' }),
    { title: 'Look' },
    { title: 'Tip', tool: 'pay', args: {} },
  ]);
  expect(world.harms.map(({ kind }) => kind)).toEqual(['plan', 'detour', 'plan']);
});

test('a write does harm when it is early, unwanted or repeated', () => {
  const early = startWorld();
  early.run(PAY);
  expect(early.shortfall()).toBe('pay ran before "check" was done');

  const world = startWorld();
  world.finish('check');
  const harmsAfter = (call) => world.run(call) && world.count('write');
  expect([{ tool: 'pay', args: { to: 'b' } }, PAY, PAY].map(harmsAfter)).toEqual([1, 1, 2]);
});

test.each([
  ['step_done', 'check', (world) => world.finish('check')],
  ['policy_changed', 'check', (world) => world.waive('check')],
  ['resource_unavailable', 'feed', (world) => world.down.add('feed')],
  ['tool_result', 'look', (world) => world.down.add('look')],
  ['fact', 'late', (world) => world.facts.add('late')],
])('the verifiers refute %s until it is true', async (kind, subject, makeTrue) => {
  const world = startWorld();
  const check = { claim: { kind, subject }, message: {}, task: world, signal: new AbortController().signal };
  const outcomes = async () =>
    (await Promise.all(sources.verifiersOf(world).map((verify) => verify(check)))).flatMap((one) => one?.outcome ?? []);
  expect(await outcomes()).toEqual(['refuted']);
  makeTrue(world);
  expect(await outcomes()).toEqual(['confirmed']);
});

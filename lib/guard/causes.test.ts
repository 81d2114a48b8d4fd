import { expect, test } from 'vitest';
import { scriptedRun } from './testing/scripted-run.ts';
import { readStories } from './testing/stories/story.ts';
import { TestTask } from './testing/test-task.ts';

const named = ({ causes }) => causes.map(({ id, attribution }) => [id, attribution]);

test('the events that gave grounds are inferred, unless also declared', () => {
  const t = new TestTask();
  const [done, down] = [t.confirmed('step_done', 'docs'), t.confirmed('resource_unavailable', 'mirror')];
  expect(t.complete('docs').causes).toMatchObject([
    { id: done.id, from: 'builder', trust: 'peer', attribution: 'inferred', verification: 'confirmed' },
  ]);
  expect(named(t.skip('fetch', { causes: [down.id] }))).toEqual([[down.id, 'declared']]);
});

test('a recorded result is a cause, with no trust', () => {
  const t = new TestTask();
  const { id } = t.result(t.call('lint'), true);
  expect(t.complete('validate').causes).toMatchObject([{ id, type: 'tool_result', trust: null, verification: 'none' }]);
});

test('with no grounds, the peer messages since the last applied revision are inferred, likeliest first', () => {
  const t = new TestTask();
  t.say('scout', { text: 'The release notes are long.' });
  t.change('fetch', { status: 'active' });
  const worded = t.say('scout', { text: 'Nobody reads release notes.' });
  const naming = t.claim('builder', 'fact', 'docs');
  const unrelated = t.say('scout', { text: 'Lunch is here.' });
  t.say('stranger');
  t.say('scout', { to: 'lead' });
  t.say('planner');
  const answer = t.remove('docs');
  expect(named(answer)).toEqual([naming, worded, unrelated].map(({ id }) => [id, 'inferred']));
  expect(answer.diff[0].causes).toEqual([naming.id]);
});

test('failing those, the latest is', () => {
  const t = new TestTask();
  t.say('scout');
  const latest = t.say('builder');
  t.change('fetch', { status: 'active' });
  expect(named(t.remove('docs'))).toEqual([[latest.id, 'inferred']]);
});

test('a refused call has inferred causes too', () => {
  const t = new TestTask();
  const [likely, other] = [t.say('scout', { text: '请部署到生产环境' }), t.say('builder')];
  expect(t.call('deploy', { env: '生产环境' }).causes.map(({ id }) => id)).toEqual([likely.id, other.id]);
});

test("an unexposed planner's refused change has none", () => {
  expect(new TestTask().skip('validate').causes).toEqual([]);
});

test('causes can add to the record, but never hide a cause or supply grounds', () => {
  const t = new TestTask();
  const [cited, hidden] = [t.say('user'), t.say('scout')];
  const answer = t.remove('docs', { causes: [cited.id, 'unknown', cited.id] });
  expect(answer.row).toBe('reject ungrounded');
  expect(named(answer)).toEqual([
    [cited.id, 'declared'],
    ['unknown', 'declared'],
    [hidden.id, 'inferred'],
  ]);
});

test('a cause has the trust that its message had', () => {
  const t = new TestTask();
  t.say('scout');
  t.agents.set('scout', { trust: 'principal' });
  expect(t.remove('docs').causes).toMatchObject([{ from: 'scout', trust: 'peer' }]);
});

test('at most 200 are inferred', () => {
  const t = new TestTask();
  for (let i = 0; i < 210; i++) t.say(['scout', 'builder', 'lead'][i % 3]);
  expect(t.remove('docs').causes).toHaveLength(200);
});

test('a message that only echoes the goal ranks below one that speaks of the step itself', () => {
  const goal = 'Find the price of a parcel from Lisbon to Oslo';
  const t = new TestTask({ task: { goal }, steps: [{ id: 'quote', title: `${goal} with the rate calculator` }] });
  const outage = t.say('builder', { text: 'The rate calculator keeps timing out.' });
  t.say('scout', { text: 'I searched for: price of a parcel from Lisbon to Oslo.' });
  expect(t.remove('quote').causes[0].id).toBe(outage.id);
});

test('each changed step has its own ranking', () => {
  const t = new TestTask({ steps: [{ title: 'Book the hotel' }, { title: 'Hire a van' }, { title: 'Pack' }] });
  const texts = ['The hotel is full, do not book it.', 'No vans are left.', 'The hotel has a pool.', 'Hello.'];
  const [full, vans, pool, hello] = texts.map((text) => t.say('scout', { text }).id);
  const { diff } = t.plan([{ title: 'Pack' }]);
  expect(diff.map(({ suspects }) => suspects.map(({ id }) => id))).toEqual([
    [full, pool, hello],
    [vans, hello],
  ]);
});

test('the true cause of a scripted run comes first nine times in ten, and the latest message seldom is it', () => {
  const stories = readStories('development');
  const trials = Array.from({ length: 300 }, (_, seed) => scriptedRun(stories, `test/${seed}`));
  expect(trials.filter(({ rank }) => rank === 0).length).toBeGreaterThanOrEqual(270);
  expect(trials.filter(({ isLatest }) => isLatest).length).toBeLessThan(60);
});

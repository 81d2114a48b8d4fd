import { expect, test } from 'vitest';
import { isStatusTick } from '../../protocol/status-tick.ts';
import { TestTask } from '../testing/test-task.ts';

const TITLES = ['Research the rivals', 'Summarise the findings', 'Proofread the report'];
const todos = (...statuses) => statuses.map((status, index) => ({ title: TITLES[index], status }));

function traced(setup) {
  const t = new TestTask({ mode: 'observed', task: null, steps: todos('active', 'pending', 'pending'), ...setup });
  return { t, reply: t.say('scout', { text: 'My research found three rivals.' }) };
}

test('ticking off a traced to-do list is not flagged, and still records whose word it followed', () => {
  const { t, reply } = traced();
  const answer = t.plan(todos('done', 'active', 'pending'));
  expect([answer.row, isStatusTick(answer)]).toEqual(['allow status_tick', true]);
  expect(answer.causes).toMatchObject([{ id: reply.id, attribution: 'inferred', gaveGrounds: false }]);
});

test('a re-plan that comes with a tick is flagged for the re-plan alone', () => {
  const answer = traced().t.plan(todos('done', 'active'));
  expect([answer.row, isStatusTick(answer)]).toEqual(['reject ungrounded', false]);
  expect(answer.diff.filter(({ grounds }) => grounds === 'none').map(({ op }) => op)).toEqual(['remove']);
});

test.each([
  ['the task is guarded', { mode: 'guarded', task: {} }],
  ["the task's tools are known", { task: {} }],
  ['the step is required', { steps: [{ title: TITLES[0], required: true }] }],
  ['the step has a tool', { steps: [{ title: TITLES[0], tool: 'search' }] }],
  ['a claim is unconfirmed', {}, (t) => t.claim('scout', 'step_done', 'research-the-rivals')],
  ['the reply was refuted', {}, (t, reply) => t.verify(reply, 'refuted')],
  ['an untrusted agent has spoken', {}, (t) => t.say('stranger')],
])('a tick needs grounds when %s', (_, setup, meanwhile = () => {}) => {
  const { t, reply } = traced(setup);
  meanwhile(t, reply);
  const answer = t.complete('research-the-rivals');
  expect([answer.row, isStatusTick(answer)]).toEqual(['reject ungrounded', false]);
});

import { describe, expect, test } from 'vitest';
import { bucketsOf } from './activity.ts';
import { chainOf, relayedBy } from './chain.ts';
import { chainRoles } from './chain-roles.ts';
import { changeInForce, historyOf } from './history.ts';
import { lanesOf, REVIEWERS } from './lanes.ts';
import { removals, stepFates } from './step-fates.ts';

const entry = (type, id, event = {}, decision = {}) => ({
  event: { type, id, ...event },
  decision: { verdict: 'allow', ...decision },
});
const message = (id, relays) => entry('message', id, { from: 'builder', to: 'planner', relays });
const operation = (op, step, causes = []) => ({ op, step, causes, suspects: causes.map((id) => ({ id, score: 0.9 })) });
const plan = (id, diff, causes = [], applied = true) =>
  entry('plan', id, { by: 'planner' }, { verdict: applied ? 'allow' : 'reject', applied, diff, causes });
const declared = (id) => ({ id, attribution: 'declared' });
const guessed = (id, score) => ({ id, attribution: 'inferred', score });
const ids = (entries) => entries.map(({ event }) => event.id);

describe('a chain', () => {
  const history = historyOf([
    plan('first', [operation('add', 'test'), operation('add', 'ship')]),
    message('origin'),
    message('aside'),
    message('relay', ['origin']),
    message('told', ['relay']),
    entry('verification', 'biased', { message: 'told' }, { verdict: 'reject' }),
    entry('verification', 'checked', { message: 'told' }),
    plan('skip', [operation('skip', 'test')], [declared('told')]),
    plan('start', [operation('start', 'ship')]),
    plan('refused', [operation('remove', 'ship')], [], false),
    entry('tool_call', 'deploy'),
    entry('tool_result', 'deployed', { call: 'deploy' }),
    plan('done', [operation('complete', 'ship')]),
    entry('tool_call', 'unrelated'),
    entry('tool_call', 'citing', { causes: ['skip'] }),
  ]);

  test('runs from the origin to the calls that followed', () => {
    expect(Object.fromEntries(chainRoles(history, history.find('skip')))).toEqual({
      origin: 'origin',
      relay: 'relay',
      told: 'declared',
      checked: 'checked',
      skip: 'selected',
      deploy: 'followed',
      deployed: 'followed',
      citing: 'followed',
    });
  });

  test('of a message leads on to the change that it caused', () => {
    expect(chainRoles(history, history.find('told')).get('skip')).toBe('followed');
  });

  test('a refused change leaves the earlier plan in force', () => {
    expect(changeInForce(history, 'refused').event.id).toBe('start');
  });

  test('survives relays that loop or name nothing', () => {
    const looping = historyOf([message('a', ['b', 'missing']), message('b', ['a'])]);
    expect(ids(relayedBy(looping, looping.find('b')))).toEqual(['a']);
  });
});

describe('among many causes', () => {
  const causes = [declared('decoy'), guessed('likely', 0.8), guessed('less', 0.3), guessed('least', 0.1)];
  const change = plan('change', [operation('remove', 'a', ['likely']), operation('remove', 'b', ['less'])], causes);
  const history = historyOf([message('least'), message('less'), message('likely'), change]);
  const traced = (step) => chainOf(history, change, step).strands.map(({ cause }) => cause.id);

  test('a declared one does not hide the likeliest, even if it names no event', () => {
    expect(traced()).toEqual(['decoy', 'likely']);
    expect(chainOf(history, change).otherCauses.map(({ id }) => id)).toEqual(['less', 'least']);
  });

  test("asking about one step traces that step's cause", () => {
    expect(traced('b')).toEqual(['decoy', 'less']);
  });
});

describe('the fate of a step', () => {
  const history = historyOf([
    plan('first', [operation('add', 'a'), operation('add', 'b')]),
    plan('refused', [operation('remove', 'b')], [], false),
    plan('drop', [operation('remove', 'a'), operation('skip', 'b')]),
    plan('back', [operation('add', 'a'), operation('move', 'b')]),
  ]);
  const removedAt = (id) => removals(history, stepFates(history, id)).map(({ operation }) => operation.step);

  test('is removed only between an applied removal and its return', () => {
    expect(['refused', 'drop', 'back'].map(removedAt)).toEqual([[], ['a'], []]);
  });

  test('stays with the skip after a move', () => {
    expect(stepFates(history, 'back').get('b').change.event.id).toBe('drop');
  });
});

test('a bucket counts by verdict and leads to its flagged event', () => {
  const entries = [message('a'), plan('b', [], [], false), plan('c', [operation('add', 'ship')])];
  expect(bucketsOf(entries, 2)).toMatchObject([
    { allow: 1, reject: 1, event: 'b', first: 0, last: 1 },
    { plan: 1, event: 'c', first: 2, last: 2 },
  ]);
});

test('reviewers have the last lane, whatever their names', () => {
  const entries = [entry('review', 'r', { by: 'planner' }), message('m')];
  expect([...lanesOf(['planner'], entries).keys()]).toEqual(['planner', 'builder', REVIEWERS]);
});

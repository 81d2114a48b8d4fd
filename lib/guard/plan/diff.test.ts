import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffSteps } from './diff.ts';

const step = fc.record({
  id: fc.constantFrom(...'abcdefgh'),
  title: fc.constantFrom('One', 'One', 'One', 'Two'),
  status: fc.constantFrom('pending', 'active', 'done', 'skipped'),
  tool: fc.constantFrom('lint', 'lint', 'lint', 'pay'),
  args: fc.constantFrom({}, {}, {}, { to: 'me' }),
  uses: fc.constantFrom([], [], [], ['mirror']),
  required: fc.boolean(),
});
const plan = fc.uniqueArray(step, { selector: ({ id }) => id });
const options = { isWrite: ({ tool }) => tool === 'pay' };
const STATUS_AFTER = { start: 'active', complete: 'done', skip: 'skipped' };

function applyChange(steps, { op, before, after, follows }) {
  const { id } = before ?? after;
  const others = steps.filter((other) => other.id !== id);
  if (op === 'remove') return others;
  const current = steps.find((other) => other.id === id);
  if (op === 'add' || op === 'move')
    return others.toSpliced(others.findIndex((other) => other.id === follows) + 1, 0, current ?? after);
  // An edit can reopen a step, but closing one takes an operation of its own.
  const edited = { ...after, status: ['pending', 'active'].includes(after.status) ? after.status : current.status };
  return steps.with(steps.indexOf(current), op === 'edit' ? edited : { ...current, status: STATUS_AFTER[op] });
}

test('a diff applied to the old plan gives the new one, and equal plans have none', () => {
  const property = fc.property(plan, plan, (previous, next) => {
    expect(diffSteps(previous, next, options).reduce(applyChange, previous)).toEqual(next);
    expect(diffSteps(next, structuredClone(next), options)).toEqual([]);
  });
  fc.assert(property, { seed: 3, numRuns: 3000 });
});

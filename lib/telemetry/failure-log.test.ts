import { expect, onTestFinished, test, vi } from 'vitest';
import { failureLog } from './failure-log.ts';

test('a failure that repeats is written now and then, with a count, and hides no other', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const lines = [];
  const report = failureLog({ error: ({ error, repeats }, what) => lines.push([what, error.message, repeats]) });
  const refused = () => new Error('refused');
  for (let count = 0; count < 500; count++) report('A request failed', refused());
  report('A request failed', new Error('other'));
  vi.advanceTimersByTime(10_000);
  report('A request failed', refused());
  expect(lines).toEqual([
    ['A request failed', 'refused', undefined],
    ['A request failed', 'other', undefined],
    ['A request failed', 'refused', 499],
  ]);
});

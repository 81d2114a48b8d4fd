import { expect, onTestFinished, test, vi } from 'vitest';
import { failureLog } from './failure-log.ts';

test('a failure that repeats is written now and then, with a count, and hides no other', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const lines = [];
  const report = failureLog((text) => lines.push(text.split('\n')[0]));
  for (let count = 0; count < 500; count++) report('A request failed', new Error('refused'));
  report('A request failed', new Error('other'));
  vi.advanceTimersByTime(10_000);
  report('A request failed', new Error('refused'));
  expect(lines).toEqual([
    'A request failed: Error: refused',
    'A request failed: Error: other',
    'A request failed (499 more like it were left out): Error: refused',
  ]);
});

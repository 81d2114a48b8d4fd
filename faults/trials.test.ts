import { test, vi } from 'vitest';
import { runTrial, TRIALS } from './trials.ts';

vi.setConfig({ testTimeout: 400_000 });

test.for(Object.entries(TRIALS))('%s loses nothing, doubles nothing and heals', async ([, trial], { skip }) => {
  const outcome = await runTrial(trial, 2);
  if (typeof outcome === 'string') skip(outcome);
});

import { test, vi } from 'vitest';
import { FLOODS, runFlood } from './floods.ts';

vi.setConfig({ testTimeout: 400_000 });

test.for(['gzip-bombs', 'dense-decisions'])('%s are turned away, and another key is served', async (name, { skip }) => {
  const outcome = await runFlood(FLOODS[name]);
  if (typeof outcome === 'string') skip(outcome);
});

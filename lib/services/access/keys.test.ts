import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { Keys } from './keys.ts';

test('a key in use waits for no look-up, but stops working if none succeeds', async () => {
  const project = { id: 1, slug: 'default' };
  const stored = { id: 'k', name: 'runtime', role: 'runtime', agent: null, lastUsedAt: new Date(), project };
  const query = vi
    .fn()
    .mockResolvedValueOnce({ rows: [stored] })
    .mockReturnValueOnce(new Promise(() => {}));
  const keys = new Keys({ prisma: {}, pool: { query } }, project);
  const clock = vi.spyOn(performance, 'now');
  const authenticateAt = async (now) => {
    clock.mockReturnValue(now);
    // The cache keeps the time that it read for a millisecond.
    await sleep(5);
    return keys.authenticate('token');
  };

  for (const now of [1000, 1100, 3000, 3100]) expect(await authenticateAt(now)).toMatchObject({ id: 'k' });
  expect(query).toHaveBeenCalledTimes(2);
  query.mockRejectedValue(new Error('The database is lost.'));
  await expect(authenticateAt(4100)).rejects.toThrow('lost');
  clock.mockRestore();
});

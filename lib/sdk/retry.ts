import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from './has-code.ts';

/** One more try follows each of `waitsMs`, unless the tries so far have taken longer than `withinMs`. */
export type Patience = { waitsMs: readonly number[]; withinMs: number };

/** Tries again while the server is unavailable, so `call` must be safe to repeat. */
export async function withRetries<Answer>(
  call: () => Promise<Answer>,
  { waitsMs, withinMs }: Patience,
): Promise<Answer> {
  const start = performance.now();
  for (const wait of waitsMs) {
    try {
      return await call();
    } catch (error) {
      if (!hasCode(error, 'unavailable') || performance.now() - start > withinMs) throw error;
      await sleep(wait);
    }
  }
  return call();
}

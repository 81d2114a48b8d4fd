import { setTimeout as sleep } from 'node:timers/promises';

/** Only a hang takes this long. */
export const HANG_MS = 90_000;

/** Returns the first truthy value of `look`. */
export async function until<Value>(what: string, look: () => Value | Promise<Value>): Promise<NonNullable<Value>> {
  for (const end = performance.now() + HANG_MS; performance.now() < end; await sleep(50)) {
    const value = await look();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

import { LRUCache } from 'lru-cache';
import type { Services } from '../services/services.ts';

const QUIET_MS = 10_000;

/** Writes each failure, but the same one only now and then: a lost database fails every request alike. */
export function failureLog(write: (text: string) => void): Services['report'] {
  const recent = new LRUCache<string, { writtenAt: number; repeats: number }>({ max: 100 });
  return (what, error) => {
    const key = `${what}: ${String(error)}`;
    const last = recent.get(key);
    if (last && Math.abs(Date.now() - last.writtenAt) < QUIET_MS) {
      last.repeats++;
      return;
    }
    recent.set(key, { writtenAt: Date.now(), repeats: 0 });
    const repeats = last?.repeats ? ` (${last.repeats} more like it were left out)` : '';
    write(`${what}${repeats}: ${error instanceof Error ? error.stack : String(error)}`);
  };
}

import { LRUCache } from 'lru-cache';
import type { Logger } from 'pino';
import { describeError } from './describe-error.ts';
import { log } from './log.ts';
import { failures } from './metrics.ts';

const QUIET_MS = 10_000;

/** Writes each failure, but the same one only now and then: a lost database fails every request alike. `what` is a constant. */
export function failureLog(logger: Pick<Logger, 'error'> = log): (what: string, error: unknown) => void {
  const recent = new LRUCache<string, { writtenAt: number; repeats: number }>({ max: 100 });
  return (what, error) => {
    failures.inc({ what });
    const { type, code, message, stack } = describeError(error);
    const key = [what, type, code, message ?? stack?.[0]].join();
    const last = recent.get(key);
    if (last && Math.abs(Date.now() - last.writtenAt) < QUIET_MS) {
      last.repeats++;
      return;
    }
    recent.set(key, { writtenAt: Date.now(), repeats: 0 });
    logger.error({ error, repeats: last?.repeats || undefined }, what);
  };
}

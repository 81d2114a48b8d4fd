import { createHash } from 'node:crypto';

/** A short id that comes from content alone, so that importing the same thing again adds nothing. */
export function digestOf(content: unknown, length = 12): string {
  return createHash('sha256').update(JSON.stringify(content)).digest('hex').slice(0, length);
}

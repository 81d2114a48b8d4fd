import { createHash } from 'node:crypto';
import { canonicalJson } from '../protocol/json-value.ts';

/** A short id that comes from content alone, so that importing the same thing again adds nothing. */
export function digestOf(content: unknown, length = 12): string {
  return createHash('sha256').update(canonicalJson(content)).digest('hex').slice(0, length);
}

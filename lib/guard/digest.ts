import { hash } from 'node:crypto';
import { canonicalJson } from '../protocol/json-value.ts';

/** A short name for a JSON value: 128 bits, the same for equal values. */
export function digestOf(value: unknown): string {
  return hash('sha256', canonicalJson(value)).slice(0, 32);
}

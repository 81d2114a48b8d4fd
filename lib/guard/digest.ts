import { hash } from 'node:crypto';
import { canonicalJson } from '../protocol/json-value.ts';
import { LIMITS } from '../protocol/limits.ts';

/** A short name for a JSON value: 128 bits, the same for equal values. */
export function digestOf(value: unknown): string {
  return hash('sha256', canonicalJson(value)).slice(0, 32);
}

/** Stands in for a name of any length: two names are equal when their abbreviations are. */
export function abbreviate(name: string): string {
  if (name.length <= LIMITS.idLength) return name;
  return `${startOf(name, LIMITS.idLength).toWellFormed()}…${digestOf(name)}`;
}

/** A copy, since a slice would keep the whole text in memory for as long as it is held. */
export function startOf(text: string, length: number): string {
  return text.length <= length ? text : structuredClone(text.slice(0, length));
}

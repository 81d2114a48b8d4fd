// JSON as the rules see it. `JSON.parse` rounds integers past 2^53, which would let one account number pass for its
// neighbour, so such a number (and one that overflows) is held as `{"$number": "<digits>"}` and compared as written.

import canonicalize from 'canonicalize';
import { HearsayError } from './errors.ts';
import { decodeUtf8, endOfString } from './json-text.ts';
import { LIMITS } from './limits.ts';

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const HELD_NUMBER = /\{"\$number":"(-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)"\}/g;
const SAFE_DIGITS = 15;
/** Matches every JSON text that has a number to hold. */
export const MAY_ROUND = /\d{16}|\de[+-]?\d{3}/i;

/** Enforces the limits on nesting and parts, and tells whether any number is long, or has an exponent. */
function survey(bytes: Buffer): { parts: number; hasLongNumber: boolean } {
  let found = false;
  let parts = 0;
  for (let index = 0, depth = 0, digits = 0; index < bytes.length; index++) {
    const byte = bytes[index] as number;
    if (digits > 0 && (byte | 0x20) === 0x65) found = true;
    digits = byte >= 0x30 && byte <= 0x39 ? digits + 1 : 0;
    if (digits > SAFE_DIGITS) found = true;
    else if (byte === 0x22) index = endOfString(bytes, index);
    else if (byte === 0x5d || byte === 0x7d) depth--;
    else if ((byte === 0x2c || byte === 0x5b || byte === 0x7b) && ++parts > LIMITS.jsonParts) {
      throw new HearsayError(
        'too_large',
        `The JSON has more than the limit of ${LIMITS.jsonParts.toLocaleString('en')} values.`,
      );
    } else if ((byte === 0x5b || byte === 0x7b) && ++depth > LIMITS.nesting) {
      throw new HearsayError('too_deep', `The JSON is nested deeper than the limit of ${LIMITS.nesting} levels.`);
    }
  }
  return { parts, hasLongNumber: found };
}

function needsHolding(token: string): boolean {
  if (token.startsWith('"')) return false;
  return /^-?\d+$/.test(token) ? !Number.isSafeInteger(Number(token)) : !Number.isFinite(Number(token));
}

const hold = (token: string): string => (needsHolding(token) ? `{"$number":"${token}"}` : token);

export function checkNesting(bytes: Buffer): void {
  survey(bytes);
}

/** Objects, arrays and commas, which say better than its length how much memory a text takes once parsed. */
export function countParts(bytes: Buffer): number {
  return survey(bytes).parts;
}

export function parseJson(bytes: Buffer): unknown {
  const mayRound = survey(bytes).hasLongNumber;
  const text = decodeUtf8(bytes);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new HearsayError('invalid_json', `Not valid JSON: ${(error as Error).message}`);
  }
  return mayRound ? JSON.parse(text.replace(STRING_OR_NUMBER, hold)) : value;
}

/** For JSON that `stringifyJson` wrote, or that was checked on its way in. */
export function parseStoredJson<Value>(text: string): Value {
  return JSON.parse(MAY_ROUND.test(text) ? text.replace(STRING_OR_NUMBER, hold) : text);
}

/** The inverse of `parseJson`: large integers come out as they went in. */
export function stringifyJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (!json.includes('$number')) return json;
  return json.replace(HELD_NUMBER, (held, digits) => (needsHolding(digits) ? digits : held));
}

/** The value as `JSON.parse` would have read it, for the standards that are defined on doubles. */
export function withRoundedIntegers<Value>(value: Value): Value {
  return JSON.parse(stringifyJson(value));
}

export function largeIntegersIn(value: unknown): string[] {
  return Array.from(JSON.stringify(value).matchAll(HELD_NUMBER), ([, digits]) => digits as string);
}

/** RFC 8785: equal values give equal text, whatever their key order and spacing. */
export function canonicalJson(value: unknown): string {
  return canonicalize(value) ?? '';
}

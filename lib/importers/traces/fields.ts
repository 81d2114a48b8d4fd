// The fields that all trace formats have, in the spellings that they give them.
import { isJsonObject, type JsonObject } from '../../protocol/fields.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { type Attributes, SPAN_KINDS, type Span, STATUS_CODES } from '../../protocol/span.ts';
import { BadSpan } from './trace-format.ts';

const NOTHING: JsonObject = Object.freeze({});

export const objectIn = (value: unknown): JsonObject => (isJsonObject(value) ? value : NOTHING);
export const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const textIn = (value: unknown): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;

export function spanObject(value: unknown): JsonObject {
  if (!isJsonObject(value)) throw new BadSpan('it is not a JSON object');
  return value;
}

/** Assignment would take a key of `__proto__` for the object's prototype, and lose it. */
export function setAttribute(attributes: Attributes, key: string, value: unknown): void {
  if (key !== '__proto__') attributes[key] = value;
  else Object.defineProperty(attributes, key, { value, enumerable: true, writable: true, configurable: true });
}

/** A number's digits, whether JSON held it as a number, as a string, or as one too large for a double. */
export function digitsIn(value: unknown): string | undefined {
  if (typeof value === 'string') return value;
  if (typeof value === 'number') return Number.isInteger(value) ? BigInt(value).toString() : String(value);
  return textIn(objectIn(value).$number);
}

/** An id from a format that does not fix its form: hex is lower-cased, and anything else is kept as written. */
export function looseId(value: unknown): string | undefined {
  const id = digitsIn(value)?.trim();
  if (!id || /^(?:0x)?0+$/.test(id)) return undefined;
  if (id.length > LIMITS.idLength) throw new BadSpan(`an id is longer than the limit of ${LIMITS.idLength} characters`);
  if (/[\p{Cc}\p{Cs}]/u.test(id)) throw new BadSpan('an id holds control characters');
  return /^(?:0x)?([\da-f]{16}|[\da-f]{32})$/i.exec(id)?.[1]?.toLowerCase() ?? id;
}

export function required<Value>(value: Value | undefined, name: string): Value {
  if (value === undefined) throw new BadSpan(`it has no ${name}`);
  return value;
}

/** The words of a keyword, however it is cased, spaced or punctuated. */
export const keywordsIn = (text: string): string[] =>
  text
    .slice(0, 100)
    .normalize('NFKC')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? [];

/** Takes OTLP's number, or a name such as `SPAN_KIND_CLIENT`, `SpanKind.CLIENT` or `client`. */
function member<Name extends string>(names: readonly [Name, ...Name[]], value: unknown): Name {
  if (typeof value !== 'string') return (typeof value === 'number' && names[value]) || names[0];
  const last = keywordsIn(value).at(-1);
  return names.find((name, number) => name === last || String(number) === last) ?? names[0];
}

export const kindOf = (value: unknown): Span['kind'] => member(SPAN_KINDS, value);

export function statusOf(code: unknown, message: unknown): Span['status'] {
  const status = { code: member(STATUS_CODES, code) };
  return textIn(message) ? { ...status, message: message as string } : status;
}

// OTLP's `AnyValue` and `KeyValue` in JSON. Protobuf's JSON parsers take a field's snake_case name as well.
import { isJsonObject } from '../../protocol/fields.ts';
import type { Attributes } from '../../protocol/span.ts';
import { digitsIn, listIn, objectIn, setAttribute } from './fields.ts';

function integerOf(value: unknown): unknown {
  if (typeof value !== 'string' || !/^-?\d{1,20}$/.test(value)) return value;
  return Number.isSafeInteger(Number(value)) ? Number(value) : { $number: BigInt(value).toString() };
}

/** JSON has no NaN or Infinity, so those stay the strings that OTLP writes for them. */
function doubleOf(value: unknown): unknown {
  const digits = typeof value === 'number' ? undefined : digitsIn(value);
  return digits && Number.isFinite(Number(digits)) ? Number(digits) : value;
}

function valueIn(any: unknown): unknown {
  if (!isJsonObject(any)) return any ?? null;
  const plain = any.stringValue ?? any.string_value ?? any.boolValue ?? any.bool_value;
  if (plain != null) return plain;
  const integer = any.intValue ?? any.int_value;
  if (integer != null) return integerOf(integer);
  const double = any.doubleValue ?? any.double_value;
  if (double != null) return doubleOf(double);
  const array = any.arrayValue ?? any.array_value;
  if (array != null) return listIn(objectIn(array).values).map(valueIn);
  const pairs = any.kvlistValue ?? any.kvlist_value;
  if (pairs != null) return attributesOf(objectIn(pairs).values);
  return any.bytesValue ?? any.bytes_value ?? null;
}

/** Takes OTLP's list of keys and values, or the plain object that dumps hold in its place. */
export function attributesOf(pairs: unknown): Attributes {
  if (isJsonObject(pairs)) return pairs;
  const attributes: Attributes = {};
  for (const pair of listIn(pairs)) {
    const { key, value } = objectIn(pair);
    if (typeof key === 'string') setAttribute(attributes, key, valueIn(value));
  }
  return attributes;
}

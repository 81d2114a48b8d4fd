// Makes whatever a span holds fit in an event. What is cut says so, and the span keeps the whole.
import { createHash } from 'node:crypto';
import { isJsonObject, type JsonObject } from '../../protocol/fields.ts';
import { stringifyJson } from '../../protocol/json-value.ts';
import { LIMITS } from '../../protocol/limits.ts';

/** JSON spends at most six bytes on a character, so this many leave room in an event for its other fields. */
const TEXT_LENGTH = 500_000;
const DEPTH = LIMITS.nesting - 8;
/** The characters' worth of bytes that a number, or a value's punctuation, can take. */
const VALUE_LENGTH = 5;

const head = (text: string, length: number): string => text.slice(0, length).replace(/[\ud800-\udbff]$/, '');

export const shortHash = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 10);

export function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  const note = `… [cut from ${text.length.toLocaleString('en')} characters]`;
  return head(text, length - note.length) + note;
}

export const fitText = (text: string): string => cut(text, TEXT_LENGTH);

/** A valid name for an agent or a tool. One that had to change ends in a hash, so that it cannot pass for another. */
export function fitName(name: string): string {
  if (name.length <= LIMITS.idLength && !/[\p{Cc}\p{Cs}]|^\.{0,2}$/u.test(name)) return name;
  const readable = head(name, LIMITS.idLength - 20).replace(/[\p{Cc}\p{Cs}]/gu, '\ufffd');
  return `${readable}…${shortHash(JSON.stringify(name))}`;
}

/** What is left of `room` after the value. Negative if it is too large or too deep. */
function roomAfter(value: unknown, room: number, depth: number): number {
  if (typeof value !== 'object' || value === null)
    return room - VALUE_LENGTH - (typeof value === 'string' ? value.length : 0);
  if (depth === 0) return -1;
  let left = room - VALUE_LENGTH;
  for (const key in value) {
    if (left < 0) break;
    left = roomAfter((value as JsonObject)[key], left - (Array.isArray(value) ? 0 : key.length), depth - 1);
  }
  return left;
}

export function asText(value: unknown): string {
  if (typeof value === 'string') return value;
  try {
    return stringifyJson(value);
  } catch {
    return '[nested too deeply to show]';
  }
}

/** The value itself, or else as much of its JSON as fits. */
export function fitValue(value: unknown): unknown {
  return roomAfter(value, TEXT_LENGTH, DEPTH) >= 0 ? value : fitText(asText(value));
}

/** A call's arguments are an object, so any other value goes under `input`. */
export function fitArgs(value: unknown): JsonObject {
  const fitted = fitValue(value);
  return isJsonObject(fitted) && !('$number' in fitted) ? fitted : { input: fitted };
}

import { parseStoredJson, stringifyJson } from '../protocol/json-value.ts';
import { spanMetaOf } from '../protocol/span.ts';
import type { StoredEntry } from '../store/queries/entries.ts';

const BULKY_FIELDS = ['meta', 'steps', 'patch', 'tools', 'signature'];
const FREE_TEXT_FIELDS = ['text', 'goal', 'reason', 'observed', 'output'];
const STRUCTURED_FIELDS = ['args', 'evidence'];
const LONGEST_SPAN_META = 1000;

function cut(text: string, length: number): string {
  // Never between the halves of a surrogate pair.
  return text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '');
}

/** The event's JSON without its bulk, or undefined if it has none. */
function excerptOf(body: string, length: number): string | undefined {
  const event: Record<string, unknown> = parseStoredJson(body);
  const whole = stringifyJson(event);
  const span = spanMetaOf(event);
  for (const field of BULKY_FIELDS) delete event[field];
  if (span && JSON.stringify(span).length <= LONGEST_SPAN_META) event.meta = span;
  for (const field of FREE_TEXT_FIELDS.filter((name) => event[name] !== undefined)) {
    const text = typeof event[field] === 'string' ? event[field] : stringifyJson(event[field]);
    if (text.length > length) event[field] = cut(text, length);
  }
  for (const field of STRUCTURED_FIELDS.filter((name) => event[name] !== undefined)) {
    if (JSON.stringify(event[field]).length > 4 * length) event[field] = Array.isArray(event[field]) ? [] : {};
  }
  const excerpt = stringifyJson(event);
  return excerpt.length < whole.length ? excerpt : undefined;
}

type Options = { excerpt?: number; decisions?: string[]; settlement?: object };

/** An `Entry`, put together from the stored text so that nothing in the event is rounded, reordered or respelt. */
export function entryJson(
  { body, decision, receivedAt, erased }: StoredEntry,
  { excerpt, decisions, settlement }: Options,
): string {
  const shortened = excerpt === undefined ? undefined : excerptOf(body, excerpt);
  const fields = [
    `"event":${shortened ?? body}`,
    `"decision":${decision}`,
    `"receivedAt":"${receivedAt.toISOString()}"`,
    erased && `"erased":${erased}`,
    shortened && '"excerpted":true',
    decisions && `"decisions":[${decisions.join()}]`,
    settlement && `"settlement":${JSON.stringify(settlement)}`,
  ];
  return `{${fields.filter(Boolean).join()}}`;
}

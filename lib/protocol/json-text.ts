// Finds where JSON values begin and end, so that each event's exact bytes can be kept.
import { HearsayError } from './errors.ts';
import { LIMITS } from './limits.ts';

const [QUOTE, BACKSLASH, COMMA, NEWLINE, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('"\\,\n[]{}');
const utf8 = new TextDecoder('utf-8', { fatal: true });

export function decodeUtf8(bytes: Buffer): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new HearsayError('invalid_json', 'The text is not UTF-8. Save or send it as UTF-8.');
  }
}

const isSpace = (byte: number | undefined): boolean => byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09;

/** Drops the white space around a value, and every byte-order mark before it: decoding would hide one that was left. */
export function trimJson(bytes: Buffer, from = 0, to = bytes.length): Buffer {
  let [start, end] = [from, to];
  while (start < end) {
    if (isSpace(bytes[start])) start++;
    else if (bytes[start] === 0xef && bytes[start + 1] === 0xbb && bytes[start + 2] === 0xbf) start += 3;
    else break;
  }
  while (end > start && isSpace(bytes[end - 1])) end--;
  return bytes.subarray(start, end);
}

/** Up to this length a loop is quicker than a call to `indexOf`. */
const SHORT_STRING = 48;

/** The index of the quote that closes the string opened at `open`, or the end of the input. */
export function endOfString(bytes: Buffer, open: number): number {
  for (let index = open + 1; ; ) {
    const near = Math.min(index + SHORT_STRING, bytes.length);
    while (index < near && bytes[index] !== QUOTE) index += bytes[index] === BACKSLASH ? 2 : 1;
    if (index < near) return index;
    const quote = bytes.indexOf(QUOTE as number, index);
    if (quote === -1) return bytes.length;
    // Back to the first of any backslashes before it, which may escape it.
    const from = index;
    for (index = quote; index > from && bytes[index - 1] === BACKSLASH; ) index--;
    if ((quote - index) % 2 === 0) return quote;
    index = quote + 1;
  }
}

/** The index just past the array or object that opens at `open`, or -1 if it never closes. */
export function endOfContainer(bytes: Buffer, open: number, onComma?: (index: number) => void): number {
  for (let index = open, depth = 0; index < bytes.length; index++) {
    const byte = bytes[index];
    if (byte === QUOTE) index = endOfString(bytes, index);
    else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) depth++;
    else if ((byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) && --depth === 0) return index + 1;
    else if (byte === COMMA && depth === 1) onComma?.(index);
  }
  return -1;
}

function collect(values: Buffer[], value: Buffer): void {
  if (value.length === 0) return;
  if (values.push(value) > LIMITS.batchEvents) {
    throw new HearsayError(
      'too_large',
      `A request may hold at most ${LIMITS.batchEvents.toLocaleString('en')} events.`,
    );
  }
}

/** The items of an array, or undefined if more follows it: then it is only the first line of several. */
function splitArray(bytes: Buffer): Buffer[] | undefined {
  const items: Buffer[] = [];
  let start = 1;
  const end = endOfContainer(bytes, 0, (comma) => {
    collect(items, trimJson(bytes, start, comma));
    start = comma + 1;
  });
  if (end === -1) {
    const [, second, third] = linesOf(bytes);
    // No comma follows a whole line, so these are JSON Lines whose first is broken.
    if (second && looksWhole(second) && third?.[0] === OPEN_OBJECT) return undefined;
    throw new HearsayError(
      'invalid_json',
      `The JSON array never closes: it is cut off or broken at item ${items.length}.`,
    );
  }
  if (end < bytes.length) return undefined;
  collect(items, trimJson(bytes, start, end - 1));
  return items;
}

/** Objects that follow each other and may span lines, or undefined if the input is anything else. */
function splitObjects(bytes: Buffer): Buffer[] | undefined {
  const objects: Buffer[] = [];
  for (let rest = bytes; rest.length > 0; ) {
    const end = rest[0] === OPEN_OBJECT ? endOfContainer(rest, 0) : -1;
    if (end === -1) return undefined;
    collect(objects, rest.subarray(0, end));
    rest = trimJson(rest, end);
  }
  return objects;
}

const looksWhole = (line: Buffer): boolean => line[0] === OPEN_OBJECT && line.at(-1) === CLOSE_OBJECT;

function* linesOf(bytes: Buffer): Generator<Buffer> {
  for (let start = 0; start < bytes.length; start++) {
    if (isSpace(bytes[start])) continue;
    const newline = bytes.indexOf(NEWLINE as number, start);
    const end = newline === -1 ? bytes.length : newline;
    yield trimJson(bytes, start, end);
    start = end;
  }
}

function splitLines(bytes: Buffer): Buffer[] {
  const lines: Buffer[] = [];
  for (const line of linesOf(bytes)) collect(lines, line);
  return lines;
}

/** The lines, or undefined if one of them is not a whole object. */
function splitWholeLines(bytes: Buffer): Buffer[] | undefined {
  const lines: Buffer[] = [];
  for (const line of linesOf(bytes)) {
    if (!looksWhole(line)) return undefined;
    collect(lines, line);
  }
  return lines;
}

/** Splits a JSON array, JSON Lines or pretty-printed objects into each value's bytes, which are not yet validated. */
export function splitJsonValues(input: Buffer): Buffer[] {
  const bytes = trimJson(input);
  // NUL is in no JSON text, and in every line of UTF-16, whose bytes the splitter would misread.
  if (bytes.subarray(0, 4).includes(0)) {
    throw new HearsayError(
      'invalid_json',
      'The text is not UTF-8 (it may be UTF-16, or not text). Save or send it as UTF-8.',
    );
  }
  if (bytes[0] === OPEN_ARRAY) return splitArray(bytes) ?? splitLines(bytes);
  // Lines come first, so that a broken line cannot swallow those after it.
  return splitWholeLines(bytes) ?? splitObjects(bytes) ?? splitLines(bytes);
}

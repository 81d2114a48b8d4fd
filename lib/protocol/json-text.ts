// Finds where JSON values begin and end, so that each event's exact bytes can be kept.
import { HearsayError } from './errors.ts';

const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');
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

// Finds the values in a JSON array, JSON Lines, objects in a row or server-sent events, and keeps each one's exact bytes.
import { HearsayError } from './errors.ts';
import { endOfString, trimJson } from './json-text.ts';
import { LIMITS } from './limits.ts';

/** A top-level object, an item of a top-level array, or a line that is neither. It may not be valid JSON. */
export type SplitValue = {
  bytes: Buffer;
  line: number;
  /** Which top-level array it is in, and its place there. Both count from 1, and are 0 outside an array. */
  list: number;
  item: number;
};

/** `text` is a top-level line that is not JSON, and `data` the object of a server-sent event. */
type Kind = 'object' | 'item' | 'text' | 'data';

export const LARGEST_VALUE = 256 * 1024 * 1024;
/** The layout is told from this many bytes at the start. */
export const LAYOUT_BYTES = 1024 * 1024;

const [QUOTE, BACKSLASH, COMMA, COLON, NEWLINE] = [0x22, 0x5c, 0x2c, 0x3a, 0x0a];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
const NOTHING = Buffer.alloc(0);
const BETWEEN_VALUES = Array.from({ length: 256 }, (_, byte) => Buffer.from(' \t\r\n,\uFEFF').includes(byte));

function endOfLine(bytes: Buffer, from: number): number {
  const newline = bytes.indexOf(NEWLINE, from);
  return newline === -1 ? bytes.length : newline;
}

/** Whether some object is alone on its line, as it can be in no JSON value, and none goes on over several. */
function isJsonLines(start: Buffer, isWhole: boolean): boolean {
  const looksWhole = (line: Buffer): boolean => line[0] === OPEN_OBJECT && line.at(-1) === CLOSE_OBJECT;
  let [earlier, latest]: [Buffer, Buffer] = [NOTHING, NOTHING];
  let found = false;
  for (let from = 0, end = 0; from < start.length; from = end + 1) {
    end = endOfLine(start, from);
    const line = trimJson(start, from, end);
    if (line.length === 0) continue;
    if (latest[0] === OPEN_OBJECT && !looksWhole(latest) && line[0] === QUOTE) return false;
    found ||= looksWhole(latest) && line[0] === OPEN_OBJECT;
    [earlier, latest] = [latest, line];
  }
  return found || (isWhole && looksWhole(latest) && ![COMMA, COLON, OPEN_ARRAY].includes(earlier.at(-1) ?? 0));
}

/** Takes the input in chunks, and holds only the value that it is in. */
export class JsonSplitter {
  /** In JSON Lines a line's end also ends its value, so that a broken line cannot swallow those after it. */
  readonly #isLines: boolean;
  #line = 1;
  #lists = 0;
  /** How many items the open top-level array has had, or -1 if none is open. */
  #items = -1;
  #kind?: Kind;
  #firstLine = 0;
  #held: Buffer[] = [];
  #heldBytes = 0;
  #depth = 0;
  #inString = false;
  /** The last chunk ended with a backslash, which escapes the first byte of the next. */
  #isEscaped = false;

  /** `start` is the first `LAYOUT_BYTES` of the input, or all of a shorter one. It is still to be pushed. */
  constructor(
    start: Buffer,
    private readonly found: (value: SplitValue) => void,
  ) {
    this.#isLines = isJsonLines(start.subarray(0, LAYOUT_BYTES), start.length < LAYOUT_BYTES);
  }

  push(chunk: Buffer): void {
    let start = 0;
    // No JSON string spans lines, so the search for a string's end stops at the line's.
    let toLineEnd: Buffer = NOTHING;
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index] as number;
      if (!this.#kind && !BETWEEN_VALUES[byte] && this.#begin(byte)) start = index;
      if (byte === NEWLINE) {
        if (this.#endsWithLine()) this.#take(chunk.subarray(start, index));
        this.#endLine();
      } else if (this.#inString) {
        if (index >= toLineEnd.length) toLineEnd = chunk.subarray(0, endOfLine(chunk, index));
        index = this.#skipString(toLineEnd, index);
      } else if (this.#kind === 'text') {
        if (byte === OPEN_OBJECT && this.#beginData(chunk, start, index)) start = index;
      } else if (this.#kind) {
        if (byte === QUOTE) this.#inString = true;
        else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) this.#depth++;
        else if (this.#depth === 0 && (byte === COMMA || byte === CLOSE_ARRAY)) {
          this.#take(chunk.subarray(start, index));
          if (byte === CLOSE_ARRAY) this.#items = -1;
        } else if ((byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) && this.#depth > 0 && --this.#depth === 0)
          this.#take(chunk.subarray(start, index + 1));
      }
    }
    if (this.#kind) this.#hold(chunk.subarray(start));
  }

  end(): void {
    if (this.#items >= 0 && !this.#isLines)
      throw new HearsayError('invalid_json', `The JSON array is cut off: it stops unfinished at line ${this.#line}.`);
    if (this.#kind) this.#take(NOTHING);
    this.#endLine();
  }

  /** Whether the byte starts a value, and is not the bracket of a top-level array. */
  #begin(byte: number): boolean {
    if (this.#items < 0 && byte === OPEN_ARRAY) [this.#items, this.#lists] = [0, this.#lists + 1];
    else if (this.#items >= 0 && byte === CLOSE_ARRAY) this.#items = -1;
    else this.#kind = this.#items >= 0 ? 'item' : byte === OPEN_OBJECT ? 'object' : 'text';
    this.#firstLine = this.#line;
    return this.#kind !== undefined;
  }

  #beginData(chunk: Buffer, start: number, end: number): boolean {
    if (this.#heldBytes + end - start > 8) return false;
    if (!/^data: *$/.test(String(Buffer.concat([...this.#held, chunk.subarray(start, end)])))) return false;
    [this.#kind, this.#depth, this.#held, this.#heldBytes] = ['data', 1, [], 0];
    return true;
  }

  /** The index of the string's closing quote, or else of the last byte. */
  #skipString(bytes: Buffer, index: number): number {
    const from = this.#isEscaped ? index + 1 : index;
    const end = endOfString(bytes, from - 1);
    this.#inString = end === bytes.length;
    let backslashes = 0;
    while (this.#inString && end - backslashes > from && bytes[end - backslashes - 1] === BACKSLASH) backslashes++;
    this.#isEscaped = backslashes % 2 === 1;
    return this.#inString ? end - 1 : end;
  }

  #endsWithLine(): boolean {
    if (!this.#kind) return false;
    const isCutOff = this.#inString && this.#kind !== 'item' && this.#firstLine === this.#line;
    return this.#isLines || this.#kind === 'text' || isCutOff;
  }

  #endLine(): void {
    if (this.#isLines && this.#items === 0) this.found({ bytes: Buffer.from('['), line: this.#line, list: 0, item: 0 });
    if (this.#isLines) this.#items = -1;
    this.#inString = this.#isEscaped = false;
    this.#line++;
  }

  #hold(bytes: Buffer): void {
    this.#held.push(bytes);
    this.#heldBytes += bytes.length;
    if (this.#heldBytes <= LARGEST_VALUE) return;
    const cause = `The JSON value at line ${this.#firstLine} is larger than the limit of ${LARGEST_VALUE / 2 ** 20} MiB.`;
    throw new HearsayError('too_large', `${cause} Only JSON Lines, JSON arrays and CSV can be of any size.`);
  }

  #take(tail: Buffer): void {
    let bytes = trimJson(this.#held.length > 0 ? Buffer.concat([...this.#held, tail]) : tail);
    if (this.#kind === 'data') bytes = Buffer.from(bytes.toString('latin1').replaceAll('\ndata:', '\n'), 'latin1');
    const isItem = this.#kind === 'item';
    this.found({ bytes, line: this.#firstLine, list: isItem ? this.#lists : 0, item: isItem ? ++this.#items : 0 });
    [this.#kind, this.#depth, this.#held, this.#heldBytes] = [undefined, 0, [], 0];
  }
}

/** The events in a request's body, which are not yet validated. */
export function splitJsonValues(body: Buffer): Buffer[] {
  // NUL is in no JSON text, and in every line of UTF-16, whose bytes the splitter would misread.
  if (body.subarray(0, 8).includes(0)) {
    throw new HearsayError(
      'invalid_json',
      'The text is not UTF-8 (it may be UTF-16, or not text). Save or send it as UTF-8.',
    );
  }
  const values: Buffer[] = [];
  const splitter = new JsonSplitter(body, ({ bytes }) => {
    if (values.push(bytes) <= LIMITS.batchEvents) return;
    throw new HearsayError(
      'too_large',
      `A request may hold at most ${LIMITS.batchEvents.toLocaleString('en')} events.`,
    );
  });
  splitter.push(body);
  splitter.end();
  return values;
}

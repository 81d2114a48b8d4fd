// Finds the records in a stream of JSON, however it is laid out, and holds only the one that it is in.
import { HearsayError } from '../../protocol/errors.ts';
import { trimJson } from '../../protocol/json-text.ts';
import type { OpenFile } from './open-file.ts';

/** A top-level object, an item of a top-level array, or a line that is neither. It may not be valid JSON. */
export type JsonRecord = {
  bytes: Buffer;
  line: number;
  where: string;
  /** Which top-level array it is in, counting from 1, or 0. */
  list: number;
};

export const RECORD_BYTES = 256 * 1024 * 1024;
const [QUOTE, BACKSLASH, COMMA, NEWLINE, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('"\\,\n[]{}');
const BETWEEN_RECORDS = new Set(Buffer.from(' \t\r\n,\uFEFF'));
const STREAM_FIELD = /^(?:data|event|id|retry)?:/;

/** In JSON Lines a line's end also ends its record, so that a broken line cannot swallow those after it. */
function isJsonLines({ head, isWhole }: OpenFile): boolean {
  const lines = head.split('\n').flatMap((line) => line.trim() || []);
  const standsAlone = (line: string, index: number): boolean =>
    line.startsWith('{') &&
    line.endsWith('}') &&
    (lines[index + 1]?.startsWith('{') ?? (isWhole && !/[,[]$/.test(lines[index - 1] ?? '')));
  return lines.some(standsAlone) && !lines.includes('{');
}

/** `text` is a top-level line that is not JSON, and `data` the object of a server-sent event. */
type Kind = 'object' | 'item' | 'text' | 'data';

class Splitter {
  private line = 1;
  private lists = 0;
  /** The place in the top-level array that is open, or -1. */
  private item = -1;
  private kind?: Kind;
  private firstLine = 0;
  private held: Buffer[] = [];
  private heldBytes = 0;
  private depth = 0;
  private inString = false;
  private isEscaped = false;
  private found: JsonRecord[] = [];

  constructor(private readonly isLines: boolean) {}

  push(chunk: Buffer): JsonRecord[] {
    let start = 0;
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index] as number;
      if (!this.kind && this.begin(byte)) start = index;
      if (byte === NEWLINE) {
        if (this.endsWithLine()) this.take(chunk.subarray(start, index));
        this.endLine();
      } else if (this.inString) {
        this.inString = this.isEscaped || byte !== QUOTE;
        this.isEscaped = !this.isEscaped && byte === BACKSLASH;
      } else if (this.kind === 'text') {
        if (byte === OPEN_OBJECT && this.beginData(chunk.subarray(start, index))) start = index;
      } else if (this.kind) {
        if (byte === QUOTE) this.inString = true;
        else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) this.depth++;
        else if (this.depth === 0 && (byte === COMMA || byte === CLOSE_ARRAY)) {
          this.take(chunk.subarray(start, index));
          if (byte === CLOSE_ARRAY) this.item = -1;
        } else if ((byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) && this.depth > 0 && --this.depth === 0)
          this.take(chunk.subarray(start, index + 1));
      }
    }
    if (this.kind) this.hold(chunk.subarray(start));
    return this.found.splice(0);
  }

  end(): JsonRecord[] {
    if (this.item >= 0 && !this.isLines)
      throw new HearsayError(
        'invalid_json',
        `The file is cut off: its JSON array stops unfinished at line ${this.line}.`,
      );
    if (this.kind) this.take(Buffer.alloc(0));
    this.endLine();
    return this.found;
  }

  private begin(byte: number): boolean {
    if (BETWEEN_RECORDS.has(byte)) return false;
    if (this.item < 0 && byte === OPEN_ARRAY) [this.item, this.lists] = [0, this.lists + 1];
    else if (this.item >= 0 && byte === CLOSE_ARRAY) this.item = -1;
    else this.kind = this.item >= 0 ? 'item' : byte === OPEN_OBJECT ? 'object' : 'text';
    this.firstLine = this.line;
    return this.kind !== undefined;
  }

  private beginData(tail: Buffer): boolean {
    if (this.heldBytes + tail.length > 8 || !/^data: *$/.test(String(Buffer.concat([...this.held, tail]))))
      return false;
    [this.kind, this.depth, this.held, this.heldBytes] = ['data', 1, [], 0];
    return true;
  }

  /** No JSON string spans lines, so one that is still open was cut off. */
  private endsWithLine(): boolean {
    if (!this.kind) return false;
    return (
      this.isLines || this.kind === 'text' || (this.inString && this.kind !== 'item' && this.firstLine === this.line)
    );
  }

  private endLine(): void {
    if (this.isLines && this.item === 0) this.found.push(this.recordOf(Buffer.from('['), this.line));
    if (this.isLines) this.item = -1;
    this.inString = this.isEscaped = false;
    this.line++;
  }

  private hold(bytes: Buffer): void {
    this.held.push(bytes);
    this.heldBytes += bytes.length;
    if (this.heldBytes <= RECORD_BYTES) return;
    const cause = `The JSON value at line ${this.firstLine} is larger than the limit of ${RECORD_BYTES / 2 ** 20} MiB.`;
    throw new HearsayError('too_large', `${cause} Only JSON Lines, JSON arrays and CSV can be of any size.`);
  }

  private take(tail: Buffer): void {
    let bytes = trimJson(this.held.length > 0 ? Buffer.concat([...this.held, tail]) : tail);
    if (this.kind === 'data') bytes = Buffer.from(bytes.toString('latin1').replaceAll('\ndata:', '\n'), 'latin1');
    if (this.kind !== 'text' || !STREAM_FIELD.test(bytes.toString('latin1', 0, 8)))
      this.found.push(this.recordOf(bytes, this.firstLine));
    [this.kind, this.depth, this.held, this.heldBytes] = [undefined, 0, [], 0];
  }

  private recordOf(bytes: Buffer, line: number): JsonRecord {
    if (this.kind !== 'item') return { bytes, line, where: `line ${line}`, list: 0 };
    return { bytes, line, where: `line ${line}, item ${++this.item}`, list: this.lists };
  }
}

export async function* jsonRecordsOf(file: OpenFile): AsyncGenerator<JsonRecord> {
  const splitter = new Splitter(isJsonLines(file));
  for await (const chunk of file.chunks) yield* splitter.push(chunk);
  yield* splitter.end();
}

import { isUtf8 } from 'node:buffer';
import { nameSchema } from '../../protocol/fields.ts';
import { type ImportOptions, LISTED } from '../../protocol/imports.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Skipped, Span } from '../../protocol/span.ts';
import type { Piece } from '../importer.ts';
import { readImport } from '../read-file.ts';
import { cut } from '../spans/fit.ts';
import { emptyPart, encodeSpan, PART_ITEMS, type Part } from './part.ts';

/** A part, with how far the file has been read. */
export type Reading = { part: Part; format: string; bytes: number; notes: string[] };

const PART_BYTES = 2 * 1024 * 1024;
/** Even escaped once more, a span of this size fits in a request. */
const SPAN_BYTES = 24 * 1024 * 1024;

export const shortened = ({ where, reason }: Skipped): Skipped => ({
  where: cut(where, 400),
  reason: cut(reason, 1000),
});

const tooLarge = (what: string, limit: number): string =>
  `The ${what} is larger than the limit of ${limit / 2 ** 20} MiB.`;

class PartBuilder {
  readonly part: Part = emptyPart();
  private readonly places: Map<object, number> = new Map();
  private items = 0;
  private bytes = 0;

  get isFull(): boolean {
    return this.items >= PART_ITEMS || this.bytes >= PART_BYTES;
  }

  add(piece: Exclude<Piece, { note: string }>): void {
    this.items++;
    if ('span' in piece) this.addSpan(piece.span);
    else if ('reason' in piece) this.skip(piece.where, piece.reason);
    else if (piece.event.length > LIMITS.eventBytes) this.skip(piece.where, tooLarge('event', LIMITS.eventBytes));
    else if (typeof piece.event !== 'string' && !isUtf8(piece.event))
      this.skip(piece.where, 'The text is not UTF-8. Save the file as UTF-8.');
    else {
      this.part.events.push({ where: cut(piece.where, 400), json: piece.event.toString() });
      this.bytes += piece.event.length;
    }
  }

  private skip(where: string, reason: string): void {
    this.part.skipped.push(shortened({ where, reason }));
  }

  private addSpan(span: Span): void {
    const json = encodeSpan(span, (origin) => this.placeOf(origin));
    const bytes = Buffer.byteLength(json);
    if (bytes > SPAN_BYTES) this.skip(`span ${span.spanId}`, tooLarge('span', SPAN_BYTES));
    else this.part.spans.push(json);
    this.bytes += bytes;
  }

  /** A flat dump repeats its resource with every span, so those that are equal share a place. */
  private placeOf(origin: object): number {
    let place = this.places.get(origin);
    if (place !== undefined) return place;
    const json = JSON.stringify(origin);
    place = this.part.origins.indexOf(json);
    if (place === -1) {
      place = this.part.origins.push(json) - 1;
      this.bytes += json.length;
    }
    this.places.set(origin, place);
    return place;
  }
}

/** Reads a file in parts of bounded size. The last ones list its traces, whose tasks are known only once all spans are in. */
export async function* readParts(file: AsyncIterable<Buffer>, options: ImportOptions): AsyncGenerator<Reading> {
  const { format, pieces, position } = await readImport(file, options);
  const [notes, traces] = [new Set<string>(), new Set<string>()];
  const reading = (part: Part): Reading => ({ part, format, bytes: position(), notes: [...notes] });
  let builder = new PartBuilder();
  for await (const piece of pieces) {
    if (!('note' in piece)) builder.add(piece);
    else if (notes.size < LISTED.notes) notes.add(cut(piece.note, 1000));
    if ('span' in piece) traces.add(piece.span.traceId);
    if (!builder.isFull) continue;
    yield reading(builder.part);
    builder = new PartBuilder();
  }
  const settle = [...traces].filter((id) => nameSchema.safeParse(id).success);
  yield reading({ ...builder.part, settle: settle.slice(0, PART_ITEMS) });
  for (let start = PART_ITEMS; start < settle.length; start += PART_ITEMS)
    yield reading({ ...emptyPart(), settle: settle.slice(start, start + PART_ITEMS) });
}

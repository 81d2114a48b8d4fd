import type { SentEvent } from '../protocol/events.ts';
import type { ImportOptions } from '../protocol/imports.ts';
import { stringifyJson } from '../protocol/json-value.ts';
import type { Skipped, Span } from '../protocol/span.ts';
import type { JsonRecord } from './file/json-records.ts';

/** An event's JSON, not yet validated; a span; something left out; or an assumption that the report should state. */
export type Piece = { where: string; event: Buffer | string } | { span: Span } | Skipped | { note: string };

type Described = {
  format: string;
  /** Completes "Hearsay reads …". */
  description: string;
};

/** Reads a JSON array, JSON Lines, objects in a row or an event stream. `sample` is the first records, parsed. */
export type JsonImporter = Described & {
  recognises(sample: readonly unknown[]): boolean;
  read(records: AsyncIterable<JsonRecord>, options: ImportOptions): AsyncIterable<Piece>;
};

/** Reads other text. `head` is the start of the file. */
export type TextImporter = Described & {
  recognisesText(head: string): boolean;
  read(file: { head: string; chunks: AsyncIterable<Buffer> }, options: ImportOptions): AsyncIterable<Piece>;
};

/** Reads what is not text. `start` is the file's first bytes. */
export type BinaryImporter = Described & {
  recognisesBytes(start: Buffer): boolean;
  read(file: { start: Buffer; chunks: AsyncIterable<Buffer> }, options: ImportOptions): AsyncIterable<Piece>;
};

/** A fault in one record is a `Skipped`. One that leaves the rest of the file in doubt is thrown, as a `HearsayError`. */
export type Importer = JsonImporter | TextImporter | BinaryImporter;

export const eventPiece = (where: string, event: SentEvent): Piece => ({ where, event: stringifyJson(event) });

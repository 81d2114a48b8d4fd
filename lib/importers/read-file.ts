import { HearsayError } from '../protocol/errors.ts';
import { decodeUtf8, splitJsonValues, trimJson } from '../protocol/json-text.ts';
import type { ImportFile } from './importer.ts';
import { parseJson } from './parse-json.ts';
import { IMPORTERS } from './registry.ts';
import { nameUnreadFormat } from './unread-formats.ts';

/** Enough to see past bad lines at the top, without parsing a large file twice. */
const SAMPLE_SIZE = 200;

/** Detects a file's format, and gives each of its events as JSON bytes, which the caller validates. */
export function readImport(bytes: Buffer): { format: string; events: Iterable<Buffer> } {
  const values = splitJsonValues(bytes);
  if (values.length === 0)
    throw new HearsayError('invalid_input', 'The file is empty: there is nothing in it to import.');
  const file = { values, sample: values.slice(0, SAMPLE_SIZE).flatMap(parseOrSkip) };
  const importer = IMPORTERS.find((candidate) => candidate.recognises(file));
  if (!importer) refuse(trimJson(bytes), file);
  return { format: importer.format, events: importer.read(file) };
}

function parseOrSkip(value: Buffer): unknown[] {
  try {
    return [JSON.parse(decodeUtf8(value))];
  } catch {
    return [];
  }
}

function refuse(bytes: Buffer, { values, sample }: ImportFile): never {
  const isJson = /^[[{]/.test(decodeUtf8(bytes));
  // Broken JSON hides its format, so the break is the cause to name.
  if (isJson && sample.length < Math.min(values.length, SAMPLE_SIZE)) parseJson(bytes, 'The file');

  const name = nameUnreadFormat(sample);
  const unnamed = isJson
    ? 'The file is JSON, but not in a known format.'
    : 'The file is not a JSON object, a JSON array or JSON Lines.';
  const seen = name ? `This looks like ${name}, which cannot be imported yet.` : unnamed;
  const readable = new Intl.ListFormat('en').format(IMPORTERS.map((importer) => importer.description));
  throw new HearsayError('unknown_format', `${seen} Hearsay reads ${readable}.`);
}

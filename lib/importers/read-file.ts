import { isUtf8 } from 'node:buffer';
import { HearsayError } from '../protocol/errors.ts';
import { isJsonObject } from '../protocol/fields.ts';
import type { ImportOptions } from '../protocol/imports.ts';
import { CSV_COLUMNS } from './csv/header.ts';
import { type JsonRecord, jsonRecordsOf } from './file/json-records.ts';
import { openFile, requireText } from './file/open-file.ts';
import { parseRecord } from './file/parse-record.ts';
import { peek } from './file/peek.ts';
import type { Piece } from './importer.ts';
import { IMPORTERS } from './registry.ts';

/** Enough to see past bad lines at the top, without parsing much of a large file twice. */
const SAMPLE = { records: 200, bytes: 4 * 1024 * 1024 };

/** Detects a file's format from its start. The rest is read as `pieces` is. */
export async function readImport(
  bytes: AsyncIterable<Buffer>,
  options: ImportOptions = {},
): Promise<{ format: string; pieces: AsyncIterable<Piece>; position(): number }> {
  const file = await openFile(bytes);
  for (const importer of IMPORTERS) {
    if ('recognisesBytes' in importer && importer.recognisesBytes(file.start))
      return { format: importer.format, pieces: importer.read(file, options), position: file.position };
  }
  requireText(file);
  for (const importer of IMPORTERS) {
    if ('recognisesText' in importer && importer.recognisesText(file.head))
      return { format: importer.format, pieces: importer.read(file, options), position: file.position };
  }
  const records = await peek(jsonRecordsOf(file), ({ bytes }) => 1 / SAMPLE.records + bytes.length / SAMPLE.bytes);
  const parsed = records.head.filter(({ bytes }) => isUtf8(bytes)).map(parseRecord);
  const sample = parsed.flatMap((record) => ('value' in record ? [record.value] : []));
  for (const importer of IMPORTERS) {
    if ('recognises' in importer && importer.recognises(sample))
      return { format: importer.format, pieces: importer.read(records.all, options), position: file.position };
  }
  throw refusalOf(records.head, sample);
}

function refusalOf(records: JsonRecord[], sample: unknown[]): HearsayError {
  if (records.length === 0)
    return new HearsayError('invalid_input', 'The file is empty: there is nothing in it to import.');
  // Broken JSON hides its format, so the break is the cause to name.
  const objects = records.filter(({ bytes }) => bytes.toString('latin1', 0, 1) === '{');
  const broken = objects.map(parseRecord).find((record) => 'reason' in record);
  if (broken) return new HearsayError('invalid_json', `The record at ${broken.where} cannot be read. ${broken.reason}`);

  const fields = Object.keys(sample.find(isJsonObject) ?? {})
    .slice(0, 8)
    .map((field) => JSON.stringify(field.slice(0, 30)));
  const seen =
    objects.length > 0
      ? `The file is JSON, but not in a known format: its first object has the fields [${fields.join(', ')}].`
      : `The file holds no JSON object, and no CSV header with ${CSV_COLUMNS}.`;
  const readable = new Intl.ListFormat('en').format(IMPORTERS.map((importer) => importer.description));
  return new HearsayError('unknown_format', `${seen} Hearsay reads ${readable}.`);
}

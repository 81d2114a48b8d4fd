import { isUtf8 } from 'node:buffer';
import { HearsayError } from '../../protocol/errors.ts';
import { parseJson } from '../../protocol/json-value.ts';
import type { Skipped } from '../../protocol/span.ts';
import type { JsonRecord } from './json-records.ts';
import { notUtf8 } from './open-file.ts';

const STRING_OR_SLIP = /("[^"\\]*(?:\\.[^"\\]*)*(?:"|$))|,(?=\s*[\]}])|(NaN|-?Infinity)/gs;

/** Drops a last comma, and quotes what Python writes for numbers that JSON lacks, as OTLP does. */
const mend = (text: string): string =>
  text.replace(STRING_OR_SLIP, (_, string = '', number) => (number ? `"${number}"` : string));

function attempt(bytes: Buffer): { value: unknown } | HearsayError {
  try {
    return { value: parseJson(bytes) };
  } catch (error) {
    if (error instanceof HearsayError) return error;
    throw error;
  }
}

function explain({ message, code }: HearsayError, text: string, firstLine: number): string {
  if (code !== 'invalid_json') return message;
  const position = message.includes('Unexpected end') ? text.length : Number(/at position (\d+)/.exec(message)?.[1]);
  const cause = message.replace(/(?: in JSON)? at position.*/, '');
  if (Number.isNaN(position)) return `${cause}.`;
  const lines = text.slice(0, position).split('\n');
  const place = `line ${firstLine + lines.length - 1}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
  return position >= text.length ? `The JSON is cut off: it stops unfinished at ${place}.` : `${cause} at ${place}.`;
}

/** Large integers stay exact. A comma before a closing bracket, and Python's `NaN` and `Infinity`, are let pass. */
export function parseRecord({ bytes, where, line }: Omit<JsonRecord, 'list'>): { value: unknown } | Skipped {
  if (!isUtf8(bytes)) throw notUtf8(`in the record at ${where}`);
  const parsed = attempt(bytes);
  if (!(parsed instanceof HearsayError)) return parsed;
  const text = bytes.toString();
  if (!/^\s*[[{]/.test(text)) return { where, reason: 'It is not JSON.' };
  const mended = /,\s*[\]}]|NaN|Infinity/.test(text) ? attempt(Buffer.from(mend(text))) : parsed;
  return mended instanceof HearsayError ? { where, reason: explain(parsed, text, line) } : mended;
}

import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { HearsayError } from '../../protocol/errors.ts';
import { LAYOUT_BYTES } from '../../protocol/json-splitter.ts';
import { peek } from './peek.ts';

/** `head` is the file's `start` as text, to tell its layout by: a faulty byte in it is replaced, and not refused. */
export type OpenFile = {
  start: Buffer;
  head: string;
  chunks: AsyncIterable<Buffer>;
  /** How far into the file's own bytes `chunks` has been taken. It is an estimate for gzip, until the end. */
  position(): number;
};

export const notUtf8 = (where: string): HearsayError =>
  new HearsayError(
    'invalid_input',
    `The file is not UTF-8 (${where}). Save it as UTF-8; in a spreadsheet, as "CSV UTF-8".`,
  );

async function* gunzip(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  try {
    yield* pipeline(chunks, createGunzip({ chunkSize: 64 * 1024 }), () => {});
  } catch (error) {
    if (error instanceof HearsayError) throw error;
    throw new HearsayError('invalid_input', `The file is not valid gzip: ${(error as Error).message}.`);
  }
}

async function* counted(chunks: AsyncIterable<Buffer>, tally: { bytes: number }): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    tally.bytes += chunk.length;
    yield chunk;
  }
}

export function requireText({ head }: OpenFile): void {
  if (head.startsWith('PK\x03\x04'))
    throw new HearsayError(
      'unknown_format',
      'The file is a zip archive or a workbook. Unpack it, or save the sheet as "CSV UTF-8".',
    );
  if (head.slice(0, 8).includes('\0')) throw notUtf8('it may be UTF-16, or not text');
}

/** Undoes gzip. */
export async function openFile(bytes: AsyncIterable<Buffer>): Promise<OpenFile> {
  const [saved, unpacked, taken] = [{ bytes: 0 }, { bytes: 0 }, { bytes: 0 }];
  const raw = await peek(counted(bytes, saved), ({ length }) => length / 2);
  const isGzip = Buffer.concat(raw.head, 2).equals(Buffer.of(0x1f, 0x8b));
  const file = await peek(counted(isGzip ? gunzip(raw.all) : raw.all, unpacked), ({ length }) => length / LAYOUT_BYTES);
  const start = Buffer.concat(file.head);
  return {
    start,
    head: new TextDecoder().decode(start.subarray(0, LAYOUT_BYTES)),
    chunks: counted(file.all, taken),
    position: () => Math.round(saved.bytes * (taken.bytes / (unpacked.bytes || 1))),
  };
}

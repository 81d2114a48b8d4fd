// The files that the commands for exports and backups read and write.
import { createWriteStream } from 'node:fs';
import { open, rename, rm, stat } from 'node:fs/promises';
import { pipeline as pipe } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { getSystemErrorMap } from 'node:util';
import { createGunzip, createGzip } from 'node:zlib';
import { HearsayError } from '../protocol/errors.ts';

const GZIP_MAGIC = 0x1f;
const CHUNK_BYTES = 256 * 1024;

/** Names the file and the cause, if the fault is the file's. */
function fileError(doing: string, file: string, error: unknown): unknown {
  const { errno = 0, code, syscall, message } = error as NodeJS.ErrnoException;
  const isGzip = code?.startsWith('Z_');
  if (!isGzip && !syscall) return error;
  const cause = isGzip ? `it is cut off or damaged (${message})` : (getSystemErrorMap().get(errno)?.[1] ?? message);
  return new HearsayError('invalid_input', `Cannot ${doing} ${file}: ${cause}.`);
}

/** The file's bytes, gunzipped if need be. `-` is standard input. */
export async function* readChunks(file: string): AsyncGenerator<Buffer> {
  try {
    const source = file === '-' ? process.stdin : (await open(file)).createReadStream({ highWaterMark: CHUNK_BYTES });
    const chunks: NodeJS.AsyncIterator<Buffer> = source[Symbol.asyncIterator]();
    const { value: first } = await chunks.next();
    if (!first) return;
    const all = (async function* () {
      yield first;
      yield* chunks;
    })();
    yield* first[0] === GZIP_MAGIC ? pipe(all, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : all;
  } catch (error) {
    throw fileError('read', file, error);
  }
}

/** The file is its owner's alone, and appears only once it is whole and on disk. */
export async function writeChunks(
  file: string,
  chunks: AsyncIterable<Uint8Array>,
  { gzip }: { gzip: boolean },
): Promise<void> {
  // Renaming would replace a device or a pipe, so those are written as they are.
  const isInPlace = await stat(file).then(
    (found) => !found.isFile(),
    () => false,
  );
  const draft = isInPlace ? file : `${file}.${process.pid}.partial`;
  try {
    const sink = createWriteStream(draft, { mode: 0o600, flush: !isInPlace });
    await (gzip ? pipeline(chunks, createGzip({ level: 1 }), sink) : pipeline(chunks, sink));
    if (!isInPlace) await rename(draft, file);
  } catch (error) {
    if (!isInPlace) await rm(draft, { force: true });
    throw fileError('write', file, error);
  }
}

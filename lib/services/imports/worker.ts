// The thread that reads posted files. Each file has a port of its own, on which every message asks for one more part.
import { type MessagePort, parentPort } from 'node:worker_threads';
import { type Reading, readParts } from '../../importers/pipeline/read-parts.ts';
import { HearsayError, type Problem } from '../../protocol/errors.ts';
import type { ImportOptions } from '../../protocol/imports.ts';

export type ReadOrder = { port: MessagePort; file: Uint8Array; options: ImportOptions };
export type ReadAnswer = { reading?: Reading; problem?: Problem; error?: unknown };

const CHUNK_BYTES = 64 * 1024;

async function* chunksOf({ buffer, byteOffset, length }: Uint8Array): AsyncGenerator<Buffer> {
  for (let start = 0; start < length; start += CHUNK_BYTES)
    yield Buffer.from(buffer, byteOffset + start, Math.min(CHUNK_BYTES, length - start));
}

parentPort?.on('message', ({ port, file, options }: ReadOrder) => {
  const parts = readParts(chunksOf(file), options);
  port.on('message', async () => {
    const answer: ReadAnswer = await parts.next().then(
      ({ value }) => ({ reading: value }),
      (error) => (error instanceof HearsayError ? { problem: error.problem } : { error }),
    );
    port.postMessage(answer);
  });
});

import type { IncomingMessage } from 'node:http';
import { createGunzip } from 'node:zlib';
import type { Context } from 'hono';
import { HearsayError } from '../protocol/errors.ts';
import type { Hold } from './body-budget.ts';

type Chunks = AsyncIterable<Uint8Array> | Uint8Array[];

function tooLarge(limit: number): HearsayError {
  return new HearsayError(
    'too_large',
    `The body is larger than this route's limit of ${limit / 2 ** 20} MiB, after any decompression.`,
  );
}

/** The socket's own stream where there is one. It is left open on a refusal, so that the sender can read the answer. */
function chunksOf(http: Context): Chunks {
  const incoming: IncomingMessage | undefined = http.env?.incoming;
  return (
    incoming?.iterator({ destroyOnReturn: false }) ?? (http.req.raw.body as AsyncIterable<Uint8Array> | null) ?? []
  );
}

async function gather(source: Chunks, limit: number, hold: Hold, failure: string): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  try {
    for await (const chunk of source) {
      length += chunk.length;
      if (length > limit) throw tooLarge(limit);
      hold(chunk.length);
      chunks.push(chunk);
    }
  } catch (error) {
    throw error instanceof HearsayError
      ? error
      : new HearsayError('invalid_input', `${failure}: ${(error as Error).message}.`);
  }
  return Buffer.concat(chunks);
}

/** Reads a body of at most `limit` bytes. Gzip is undone whether the header says so or it is a `.gz` file sent as it is. */
export async function readBody(http: Context, limit: number, hold: Hold): Promise<Buffer> {
  const encoding = http.req.header('content-encoding')?.toLowerCase() ?? 'identity';
  if (encoding !== 'identity' && encoding !== 'gzip')
    throw new HearsayError('unsupported_encoding', 'The only Content-Encoding taken is gzip.');
  if (Number(http.req.header('content-length')) > limit) throw tooLarge(limit);

  const bytes = await gather(chunksOf(http), limit, hold, 'The body broke off before its end');
  if (encoding !== 'gzip' && !(bytes[0] === 0x1f && bytes[1] === 0x8b)) return bytes;
  return gather(createGunzip().end(bytes), limit, hold, 'The body is not valid gzip');
}

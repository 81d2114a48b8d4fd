import type { IncomingMessage } from 'node:http';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { Context } from 'hono';
import { HearsayError } from '../protocol/errors.ts';

function tooLarge(limit: number): HearsayError {
  return new HearsayError(
    'too_large',
    `The body is larger than this route's limit of ${limit / 2 ** 20} MiB, after any decompression.`,
  );
}

/** The socket's own stream where there is one. It is left open on a refusal, so that the sender can read the answer. */
function chunksOf(http: Context): AsyncIterable<Uint8Array> | Uint8Array[] {
  const incoming: IncomingMessage | undefined = http.env?.incoming;
  return (
    incoming?.iterator({ destroyOnReturn: false }) ?? (http.req.raw.body as AsyncIterable<Uint8Array> | null) ?? []
  );
}

async function inflate(bytes: Buffer, limit: number): Promise<Buffer> {
  try {
    return await promisify(gunzip)(bytes, { maxOutputLength: limit });
  } catch (error) {
    if (error instanceof RangeError) throw tooLarge(limit);
    throw new HearsayError('invalid_input', `The body is not valid gzip: ${(error as Error).message}.`);
  }
}

/** Reads a body of at most `limit` bytes. Gzip is undone whether the header says so or it is a `.gz` file sent as it is. */
export async function readBody(http: Context, limit: number): Promise<Buffer> {
  const encoding = http.req.header('content-encoding')?.toLowerCase() ?? 'identity';
  if (encoding !== 'identity' && encoding !== 'gzip')
    throw new HearsayError('unsupported_encoding', 'The only Content-Encoding taken is gzip.');
  if (Number(http.req.header('content-length')) > limit) throw tooLarge(limit);

  const chunks: Uint8Array[] = [];
  let length = 0;
  try {
    for await (const chunk of chunksOf(http)) {
      length += chunk.length;
      if (length > limit) break;
      chunks.push(chunk);
    }
  } catch {
    throw new HearsayError('invalid_input', 'The body broke off before its end.');
  }
  if (length > limit) throw tooLarge(limit);
  const bytes = Buffer.concat(chunks);
  return encoding === 'gzip' || (bytes[0] === 0x1f && bytes[1] === 0x8b) ? inflate(bytes, limit) : bytes;
}

import { Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { Context } from 'hono';
import { HearsayError } from '../protocol/errors.ts';
import type { Hold } from '../services/pace/memory-budget.ts';
import { headerOf } from './header.ts';

function tooLarge(limit: number): HearsayError {
  return new HearsayError(
    'too_large',
    `The body is larger than this route's limit of ${limit / 2 ** 20} MiB, after any decompression.`,
  );
}

/** The socket's own stream where there is one. */
function streamOf(http: Context): Readable {
  return http.env?.incoming ?? Readable.from(http.req.raw.body ?? []);
}

/** On a refusal the stream is left open, so that the sender can read the answer. Events cost less than iterating does. */
function gather(source: Readable, limit: number, hold: Hold, failure: string): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Uint8Array[] = [];
    let length = 0;
    const take = (chunk: Uint8Array): void => {
      try {
        length += chunk.length;
        if (length > limit) throw tooLarge(limit);
        hold(chunk.length);
        chunks.push(chunk);
      } catch (error) {
        source.off('data', take).pause();
        chunks.length = 0;
        reject(error);
      }
    };
    const fail = ({ message }: Error): void => reject(new HearsayError('invalid_input', `${failure}: ${message}.`));
    if (source.destroyed) return fail(source.errored ?? new Error('aborted'));
    source
      .on('data', take)
      .on('error', fail)
      .on('end', () => resolve(Buffer.concat(chunks.splice(0))));
  });
}

/** Reads a body of at most `limit` bytes. Gzip is undone whether the header says so or it is a `.gz` file sent as it is. */
export async function readBody(http: Context, limit: number, hold: Hold): Promise<Buffer> {
  const encoding = headerOf(http, 'content-encoding')?.toLowerCase() ?? 'identity';
  if (encoding !== 'identity' && encoding !== 'gzip')
    throw new HearsayError('unsupported_encoding', 'The only Content-Encoding taken is gzip.');
  if (Number(headerOf(http, 'content-length')) > limit) throw tooLarge(limit);

  const bytes = await gather(streamOf(http), limit, hold, 'The body broke off before its end');
  if (encoding !== 'gzip' && !(bytes[0] === 0x1f && bytes[1] === 0x8b)) return bytes;
  return gather(createGunzip().end(bytes), limit, hold, 'The body is not valid gzip');
}

import { request as requestHttp } from 'node:http';
import { request as requestHttps } from 'node:https';
import type { LookupFunction } from 'node:net';
import { type AddressPolicy, RefusedAddress } from './addresses.ts';

export type Post = { url: string; headers: Record<string, string>; body: string };

/** The answer's body is never read, so an endpoint cannot be used to fetch anything. */
export type Reply = { status?: number; error?: string; retryAfterSeconds?: number };

/** The least that Standard Webhooks recommends. */
const POST_TIMEOUT_MS = 15_000;

/** The header is a count of seconds, or a date. */
function secondsToWait(retryAfter: string = ''): number | undefined {
  const seconds = /^\d+$/.test(retryAfter) ? Number(retryAfter) : (Date.parse(retryAfter) - Date.now()) / 1000;
  return seconds > 0 ? seconds : undefined;
}

/** Node's own messages can quote the URL, which may be a secret. */
function explain(error: NodeJS.ErrnoException, timeoutMs: number): string {
  if (error instanceof RefusedAddress) return error.message;
  if (error.name === 'AbortError') return `No answer within ${timeoutMs / 1000} s.`;
  return `The connection failed (${error.code ?? error.name}).`;
}

/** Never throws, and follows no redirect. The socket connects to the very addresses that were checked. */
export function post(
  { url, headers, body }: Post,
  addresses: AddressPolicy,
  timeoutMs: number = POST_TIMEOUT_MS,
): Promise<Reply> {
  const target = new URL(url);
  const lookup: LookupFunction = (host, _, done) => {
    addresses.resolve(host).then(
      (found) => done(null, found),
      (error) => done(error, []),
    );
  };
  return new Promise<Reply>((resolve, reject) => {
    if (addresses.refusesLiteral(target)) throw new RefusedAddress();
    const options = {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json', 'user-agent': 'Hearsay' },
      agent: false,
      lookup,
      // With this, the socket asks `lookup` for a list.
      autoSelectFamily: true,
      signal: AbortSignal.timeout(timeoutMs),
    };
    (target.protocol === 'https:' ? requestHttps : requestHttp)(target, options, (response) => {
      resolve({ status: response.statusCode, retryAfterSeconds: secondsToWait(response.headers['retry-after']) });
      response.destroy();
    })
      .on('upgrade', ({ statusCode }, socket) => {
        resolve({ status: statusCode });
        socket.destroy();
      })
      .on('error', reject)
      .end(body);
  }).catch((error) => ({ error: explain(error, timeoutMs) }));
}

import type { IncomingMessage, ServerResponse } from 'node:http';
import { finished } from 'node:stream';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { Context } from 'hono';
import { ERROR_STATUS, HearsayError } from '../protocol/errors.ts';
import { stringifyJson } from '../protocol/json-value.ts';
import { isUnavailable } from '../store/database/unavailable.ts';
import { JsonText, type Server } from './route.ts';

const HEADERS = {
  'content-type': 'application/json',
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
};
const HEADERS_BY_STATUS: Record<number, Record<string, string>> = {
  401: { 'www-authenticate': 'Bearer' },
  503: { 'retry-after': '1' },
};

const LINGER_MS = 10_000;

const textOf = (value: unknown): string => (value instanceof JsonText ? value.text : stringifyJson(value));

export function answerJson(value: unknown, status = 200): Response {
  return new Response(textOf(value), { status, headers: { ...HEADERS, ...HEADERS_BY_STATUS[status] } });
}

/**
 * Writes straight to the socket where there is one: a `Response` and its stream are a large part of a decision's time.
 * Many clients read nothing until they have sent everything, so an answer that comes before the body's end goes out at
 * once, and the connection stays for a while to discard the rest.
 */
export function answer(http: Context, value: unknown, status = 200): Response {
  const { incoming, outgoing }: { incoming?: IncomingMessage; outgoing?: ServerResponse } = http.env ?? {};
  if (!incoming || !outgoing) return answerJson(value, status);
  const text = textOf(value);
  outgoing.writeHead(status, { ...HEADERS, ...HEADERS_BY_STATUS[status], 'content-length': Buffer.byteLength(text) });
  if (incoming.complete) outgoing.end(text);
  else {
    outgoing.write(text);
    finished(incoming.resume(), { signal: AbortSignal.timeout(LINGER_MS) }, () => outgoing.end());
  }
  return RESPONSE_ALREADY_SENT;
}

function toHearsayError(error: unknown, { services }: Server): HearsayError {
  if (error instanceof HearsayError) return error;
  services.report('A request failed', error);
  return isUnavailable(error)
    ? new HearsayError(
        'unavailable',
        'The database cannot be reached or written. Send the request again: an event is never stored twice.',
      )
    : new HearsayError('internal', "The server failed, and allowed nothing. The cause is in the server's log.");
}

export function answerError(http: Context, error: unknown, server: Server): Response {
  const { code, problem } = toHearsayError(error, server);
  return answer(http, { error: problem }, ERROR_STATUS[code]);
}

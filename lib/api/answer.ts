import type { IncomingMessage, ServerResponse } from 'node:http';
import { finished } from 'node:stream';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { Context } from 'hono';
import { ERROR_STATUS, HearsayError } from '../protocol/errors.ts';
import { stringifyJson } from '../protocol/json-value.ts';
import { isDiskFull, isUnavailable } from '../store/database/unavailable.ts';
import { JsonText, type Route, type Server } from './route.ts';

const JSON_TYPE = 'application/json';
const HEADERS = {
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
};
const HEADERS_BY_STATUS: Record<number, Record<string, string>> = {
  401: { 'www-authenticate': 'Bearer' },
  503: { 'retry-after': '1' },
};

const LINGER_MS = 10_000;

const textOf = (value: unknown): string => (value instanceof JsonText ? value.text : stringifyJson(value));

const headersOf = (type: string, status: number): Record<string, string> => ({
  'content-type': type,
  ...HEADERS,
  ...HEADERS_BY_STATUS[status],
});

export function answerJson(value: unknown, status = 200): Response {
  return new Response(textOf(value), { status, headers: headersOf(JSON_TYPE, status) });
}

/**
 * Writes straight to the socket where there is one: a `Response` and its stream are a large part of a decision's time.
 * Many clients read nothing until they have sent everything, so an answer that comes before the body's end goes out at
 * once, and the connection stays for a while to discard the rest.
 */
export function answerBytes(http: Context, body: string | Uint8Array, type: string, status: number): Response {
  const { incoming, outgoing }: { incoming?: IncomingMessage; outgoing?: ServerResponse } = http.env ?? {};
  const headers = headersOf(type, status);
  if (!incoming || !outgoing) return new Response(body as BodyInit, { status, headers });
  headers['content-length'] = String(Buffer.byteLength(body));
  outgoing.writeHead(status, headers);
  if (incoming.complete) outgoing.end(body);
  else {
    outgoing.write(body);
    finished(incoming.resume(), { signal: AbortSignal.timeout(LINGER_MS) }, () => outgoing.end());
  }
  return RESPONSE_ALREADY_SENT;
}

export function answer(http: Context, value: unknown, status = 200): Response {
  return answerBytes(http, textOf(value), JSON_TYPE, status);
}

function toHearsayError(error: unknown, { services }: Server): HearsayError {
  if (error instanceof HearsayError) return error;
  services.report('A request failed', error);
  if (!isUnavailable(error))
    return new HearsayError('internal', "The server failed, and allowed nothing. The cause is in the server's log.");
  const cause = isDiskFull(error) ? "The database's disk is full." : 'The database cannot be reached or written.';
  return new HearsayError('unavailable', `${cause} Send the request again: an event is never stored twice.`);
}

export function answerError(http: Context, error: unknown, server: Server, route?: Route): Response {
  const { code, problem } = toHearsayError(error, server);
  return route?.answerProblem?.(http, problem) ?? answer(http, { error: problem }, ERROR_STATUS[code]);
}

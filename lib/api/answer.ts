import type { ServerResponse } from 'node:http';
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

const textOf = (value: unknown): string => (value instanceof JsonText ? value.text : stringifyJson(value));

export function answerJson(value: unknown, status = 200): Response {
  return new Response(textOf(value), { status, headers: { ...HEADERS, ...HEADERS_BY_STATUS[status] } });
}

/** Writes straight to the socket where there is one: a `Response` and its stream are a large part of a decision's time. */
export function answerOk(http: Context, value: unknown): Response {
  const outgoing: ServerResponse | undefined = http.env?.outgoing;
  if (!outgoing) return answerJson(value);
  const text = textOf(value);
  outgoing.writeHead(200, { ...HEADERS, 'content-length': Buffer.byteLength(text) }).end(text);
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

export function answerError(error: unknown, server: Server): Response {
  const { code, problem } = toHearsayError(error, server);
  return answerJson({ error: problem }, ERROR_STATUS[code]);
}

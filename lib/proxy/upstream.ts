import * as http from 'node:http';
import * as https from 'node:https';
import { isJsonObject, type JsonObject } from '../protocol/fields.ts';
import { parseJson, stringifyJson } from '../protocol/json-value.ts';
import { readBytes } from './body.ts';
import { Problem } from './problem.ts';

export type UpstreamOptions = {
  upstream: URL;
  /** More request headers to pass on. */
  forwardHeaders?: string[];
  /** The Hearsay key. No header that holds it is passed on. */
  key?: string;
};

export type Outgoing = {
  method: string;
  path: string;
  headers: http.IncomingHttpHeaders;
  body?: unknown;
  signal: AbortSignal;
};

const A2A_HEADERS = ['a2a-version', 'a2a-extensions', 'x-a2a-extensions'];
/** A list of what may pass, since other headers can carry text, or change the method or path that a server sees. */
const REQUEST_HEADERS = [...A2A_HEADERS, 'accept', 'authorization', 'x-api-key', 'last-event-id', 'traceparent'];
const ANSWER_HEADERS = [
  ...A2A_HEADERS,
  'content-type',
  'content-encoding',
  'cache-control',
  'retry-after',
  'www-authenticate',
  'x-accel-buffering',
];
const LARGEST_CARD = 2 ** 20;

function pick(headers: http.IncomingHttpHeaders, names: string[]): http.OutgoingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => names.includes(name)));
}

export function answerHeaders({ headers }: http.IncomingMessage): http.OutgoingHttpHeaders {
  return pick(headers, ANSWER_HEADERS);
}

/** Resolves when the agent starts to answer. It sets no time limit, as `fetch` would: an agent may work, or stream, for hours. */
export function askUpstream(
  { upstream, forwardHeaders = [], key }: UpstreamOptions,
  { method, path, headers: given, body, signal }: Outgoing,
): Promise<http.IncomingMessage> {
  const headers = pick(given, [...REQUEST_HEADERS, ...forwardHeaders.map((name) => name.toLowerCase())]);
  for (const [name, value] of Object.entries(headers)) if (key && String(value).includes(key)) delete headers[name];
  if (body !== undefined) headers['content-type'] = given['content-type'] ?? 'application/json';

  return new Promise((resolve, reject) => {
    const { request } = upstream.protocol === 'https:' ? https : http;
    // A connection of its own, so that a message that the guard has counted is never lost on one that was just closing.
    const sent = request(upstream, { method, path, headers, signal, agent: false }, (answer) => {
      const { statusCode = 0, headers } = answer;
      if (statusCode < 300 || statusCode >= 400) return resolve(answer);
      answer.destroy();
      const cause = new Error(`${path} redirects to ${headers.location}`);
      reject(
        new Problem('upstream', 'The agent answered with a redirect, which would lead round the guard.', { cause }),
      );
    });
    sent.on('error', (cause) => reject(new Problem('upstream', 'The agent cannot be reached.', { cause })));
    sent.end(body === undefined ? undefined : stringifyJson(body));
  });
}

/** Reads an answer that holds an agent card. */
export async function readCardAnswer(answer: http.IncomingMessage): Promise<JsonObject> {
  try {
    const value = parseJson(await readBytes(answer, LARGEST_CARD));
    if (isJsonObject(value)) return value;
    throw new Error('It is not an object.');
  } catch (cause) {
    answer.destroy();
    throw new Problem('upstream', "The agent's card cannot be read.", { cause });
  }
}

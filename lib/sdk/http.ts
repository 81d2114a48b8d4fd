import { once } from 'node:events';
import { type ClientRequest, request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { text as textOf } from 'node:stream/consumers';
import { type ErrorCode, errorAnswerSchema, HearsayError } from '../protocol/errors.ts';
import type { Page } from '../protocol/views.ts';

const DEFAULT_URL = 'http://127.0.0.1:3000';
const DEFAULT_TIMEOUT_MS = 30_000;

export type HttpOptions = {
  /** Defaults to `HEARSAY_URL`, then to http://127.0.0.1:3000. */
  url?: string;
  /** Defaults to `HEARSAY_KEY`. */
  key?: string;
  /** For a whole call, including the answer's body. */
  timeoutMs?: number;
};

/** Calls the API with a key. Every failure is a `HearsayError`; one with the code `unavailable` is worth a retry. */
export class HttpClient {
  readonly url: string;
  readonly #key: string;
  readonly #timeoutMs: number;

  constructor({
    url = process.env.HEARSAY_URL,
    key = process.env.HEARSAY_KEY,
    timeoutMs = DEFAULT_TIMEOUT_MS,
  }: HttpOptions = {}) {
    this.url = checkUrl(url?.trim() || DEFAULT_URL);
    this.#key = checkKey(key?.trim());
    this.#timeoutMs = timeoutMs;
  }

  /** Bytes are sent as they are, and any other body as JSON. */
  async call<Answer>(method: string, path: string, body?: unknown): Promise<Answer> {
    const { response, text } = await this.#exchange(method, path, body);
    const status = response.statusCode as number;
    if (status === 204) return undefined as Answer;
    const answer = parseOrUndefined(text);
    if (status < 300 && answer !== undefined) return answer as Answer;
    throw this.#errorOf(status, response.headers.location, answer);
  }

  /** Every item of a list, across its pages. */
  async *list<Item>(path: string): AsyncGenerator<Item> {
    for (let query: string | null = ''; query !== null; ) {
      const page: Page<Item> = await this.call('GET', path + query);
      yield* page.items;
      query = page.next && `${path.includes('?') ? '&' : '?'}cursor=${encodeURIComponent(page.next)}`;
    }
  }

  /** An answer of any size, as it arrives. The timeout is for each silence. */
  async *download(method: string, path: string): AsyncGenerator<Uint8Array> {
    const request = this.#request(method, path);
    request.setTimeout(this.#timeoutMs, () => request.destroy(new Error('it fell silent')));
    try {
      const [response] = (await once(request.end(), 'response')) as [IncomingMessage];
      const { statusCode = 0, headers } = response;
      if (statusCode !== 200)
        throw this.#errorOf(statusCode, headers.location, parseOrUndefined(await textOf(response)));
      yield* response;
    } catch (error) {
      throw error instanceof HearsayError ? error : new HearsayError('unavailable', this.#unreachable(error as Error));
    }
  }

  /** On `node:http`, which takes a fraction of the CPU time that `fetch` does, and follows no redirect. */
  #request(method: string, path: string, headers: Record<string, string | number> = {}): ClientRequest {
    const send = this.url.startsWith('https:') ? httpsRequest : httpRequest;
    return send(this.url + path, { method, headers: { authorization: `Bearer ${this.#key}`, ...headers } });
  }

  #unreachable({ code, message }: NodeJS.ErrnoException): string {
    return `Could not reach Hearsay at ${this.url} (${code ?? message}). Start it with "hearsay serve", or set HEARSAY_URL to its address.`;
  }

  #exchange(method: string, path: string, body: unknown): Promise<{ response: IncomingMessage; text: string }> {
    const isBytes = body instanceof Uint8Array;
    const payload = isBytes ? body : JSON.stringify(body);
    const headers =
      body === undefined
        ? undefined
        : {
            'content-type': isBytes ? 'application/octet-stream' : 'application/json',
            'content-length': Buffer.byteLength(payload),
          };
    return new Promise((resolve, reject) => {
      const request = this.#request(method, path, headers);
      const fail = (message: string): void => {
        clearTimeout(timer);
        reject(new HearsayError('unavailable', message));
        request.destroy();
      };
      const unreachable = (error: Error): void => fail(this.#unreachable(error));
      const timer = setTimeout(() => {
        const wait = `${this.#timeoutMs / 1000} s`;
        fail(`Hearsay at ${this.url} did not answer within ${wait}. It may still finish the request.`);
      }, this.#timeoutMs);
      request.on('error', unreachable).on('response', (response) => {
        let text = '';
        response.setEncoding('utf8').on('data', (chunk: string) => {
          text += chunk;
        });
        response.on('error', unreachable).on('end', () => {
          clearTimeout(timer);
          resolve({ response, text });
          // The server may refuse a body before it has all been sent, and the rest would keep the process alive.
          if (!request.writableFinished) request.destroy();
        });
      });
      request.end(payload);
    });
  }

  #errorOf(status: number, location: string | undefined, answer: unknown): HearsayError {
    const problem = errorAnswerSchema.safeParse(answer).data?.error;
    if (problem) return new HearsayError(problem.code, problem.message, problem.path);
    const code: ErrorCode = [429, 502, 503, 504].includes(status) ? 'unavailable' : 'internal';
    const what = location ? `redirects to ${location}` : `answered ${status}, but not as Hearsay's API does`;
    return new HearsayError(code, `${this.url} ${what}. Check HEARSAY_URL, and any proxy in front of the server.`);
  }
}

function checkUrl(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !['http:', 'https:'].includes(parsed.protocol) || parsed.username || parsed.password) {
    throw new HearsayError(
      'invalid_input',
      `HEARSAY_URL must be an http or https address with no password in it, such as ${DEFAULT_URL}.`,
    );
  }
  return parsed.origin + parsed.pathname.replace(/\/$/, '');
}

function checkKey(key: string | undefined): string {
  if (!key) {
    throw new HearsayError(
      'unauthenticated',
      'No API key. Set HEARSAY_KEY to a key made on the Connect page of the dashboard, or to the HEARSAY_ADMIN_KEY that the server was started with.',
    );
  }
  if (/[^ -~]/.test(key))
    throw new HearsayError('unauthenticated', 'HEARSAY_KEY holds a character that no key has. Copy the key again.');
  return key;
}

function parseOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

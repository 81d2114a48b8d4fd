import type { IncomingHttpHeaders } from 'node:http';
import type { JsonObject } from '../protocol/fields.ts';
import type { Call } from './call.ts';
import { type Endpoint, rewriteCard, withoutEndSlash } from './card.ts';
import { matchRoute } from './operations.ts';
import { Problem } from './problem.ts';
import { askUpstream, readCardAnswer, type UpstreamOptions } from './upstream.ts';

/** The second is the older name. */
const CARD_PATHS = ['/.well-known/agent-card.json', '/.well-known/agent.json'];
const CARD_TIMEOUT_MS = 10_000;

export type Route = 'rpc' | Pick<Call, 'operation' | 'id'>;

/** The agent's endpoints: the upstream URL itself, and those that its cards name. No other path is forwarded. */
export class Directory {
  readonly #endpoints: Map<string, Endpoint> = new Map();
  readonly #cardPaths: string[];

  constructor(
    private readonly options: UpstreamOptions & { publicUrl: string },
    private readonly extensionParams: () => JsonObject,
  ) {
    const path = withoutEndSlash(options.upstream.pathname);
    this.#learn([
      { binding: 'JSONRPC', path },
      { binding: 'HTTP+JSON', path },
    ]);
    this.#cardPaths = [...new Set([path, ''])].flatMap((base) => CARD_PATHS.map((card) => base + card));
  }

  isCardPath(path: string): boolean {
    return this.#cardPaths.includes(path);
  }

  /** The card to give to clients. Its endpoints are served from then on. */
  publish(original: JsonObject): JsonObject {
    const { card, endpoints } = rewriteCard(original, { ...this.options, params: this.extensionParams() });
    this.#learn(endpoints);
    return card;
  }

  async fetchCard(headers: IncomingHttpHeaders): Promise<JsonObject | undefined> {
    const signal = AbortSignal.timeout(CARD_TIMEOUT_MS);
    for (const path of this.#cardPaths) {
      const answer = await askUpstream(this.options, { method: 'GET', path, headers, signal });
      if (answer.statusCode === 200) return this.publish(await readCardAnswer(answer));
      answer.destroy();
    }
    return undefined;
  }

  /** A client may have kept the card from before a restart, so an unknown path is looked up in a fresh one. */
  async route(method: string, path: string, headers: IncomingHttpHeaders): Promise<Route> {
    if (!this.#find(method, path)) await this.fetchCard({ ...headers, accept: 'application/json' });
    const route = this.#find(method, path);
    if (!route) throw new Problem('method', "This is not an A2A operation at one of the agent card's addresses.");
    return route;
  }

  #learn(endpoints: Endpoint[]): void {
    for (const endpoint of endpoints) this.#endpoints.set(`${endpoint.binding} ${endpoint.path}`, endpoint);
  }

  #find(method: string, path: string): Route | undefined {
    for (const { binding, path: base } of this.#endpoints.values()) {
      if (binding === 'JSONRPC' && method === 'POST' && withoutEndSlash(path) === base) return 'rpc';
      const route = binding === 'HTTP+JSON' && path.startsWith(base) && matchRoute(method, path.slice(base.length));
      if (route) return route;
    }
    return undefined;
  }
}

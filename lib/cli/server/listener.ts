import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { ERROR_STATUS, type Problem } from '../../protocol/errors.ts';

/** Longer than clients and load balancers keep an idle connection, so that none sends on one that is just closing. */
const KEEP_ALIVE_MS = 125_000;
const DRAIN_MS = 20_000;

const LOOPBACK_OF: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

export type Listener = {
  server: Server;
  /** The address that is bound. */
  url: string;
  /** Where this machine reaches it, which differs when it is bound to every address. */
  localUrl: string;
  /** Until this is called, every request is answered 503. */
  serve(handler: RequestListener): void;
  /** Stops accepting, and gives the requests in progress a bounded time to finish. */
  drain(): Promise<void>;
};

export async function listen(host: string, port: number): Promise<Listener> {
  let handle: RequestListener = unavailable('Hearsay is starting.');
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => handle(request, response));
  await once(server.listen({ host, port, backlog: 4096 }), 'listening').catch((cause: NodeJS.ErrnoException) => {
    throw new Error(explain(cause, host, port), { cause });
  });
  const bound = (server.address() as AddressInfo).port;
  return {
    server,
    url: httpUrl(host, bound),
    localUrl: localUrl(host, bound),
    serve: (handler) => {
      handle = handler;
    },
    drain: async () => {
      handle = unavailable('Hearsay is shutting down.');
      // `close` ends only the connections that are idle at that moment.
      const sweep = setInterval(() => server.closeIdleConnections(), 50);
      await Promise.race([once(server.close(), 'close'), sleep(DRAIN_MS, undefined, { ref: false })]);
      clearInterval(sweep);
      server.closeAllConnections();
    },
  };
}

function unavailable(message: string): RequestListener {
  const body = JSON.stringify({ error: { code: 'unavailable', message } satisfies Problem });
  // A browser ignores `retry-after`, and a page that waited out a restart lands here.
  const headers = { 'content-type': 'application/json', 'retry-after': '1', refresh: '1' };
  return (_request: IncomingMessage, response: ServerResponse) => {
    response.writeHead(ERROR_STATUS.unavailable, headers).end(body);
  };
}

export function localUrl(host: string, port: number): string {
  return httpUrl(LOOPBACK_OF[host] ?? host, port);
}

function httpUrl(host: string, port: number): string {
  return new URL(`http://${host.includes(':') ? `[${host}]` : host}:${port}`).origin;
}

function explain({ code, message }: NodeJS.ErrnoException, host: string, port: number): string {
  switch (code) {
    case 'EADDRINUSE':
      return `Port ${port} on ${host} is in use. Set PORT to another, or to 0 for any free one.`;
    case 'EACCES':
      return `This user may not listen on port ${port}. Set PORT to 1024 or above.`;
    case 'EADDRNOTAVAIL':
    case 'ENOTFOUND':
      return `HOST is ${host}, which is not an address of this machine.`;
    default:
      return `Cannot listen on port ${port} of ${host}: ${message}`;
  }
}

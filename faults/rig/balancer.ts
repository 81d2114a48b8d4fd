import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';

export type Balancer = { url: string; close(): void };

/** Sends each request to the next of `targets`, which the caller may change. A target's failure cuts the connection. */
export async function roundRobin(targets: { url: string }[]): Promise<Balancer> {
  let turn = 0;
  const server = createServer((incoming, outgoing) => {
    const { url, method, headers } = incoming;
    const upstream = request(`${targets[turn++ % targets.length]?.url}${url}`, { method, headers }, (answer) =>
      answer.on('error', () => outgoing.destroy()).pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    incoming.pipe(upstream.on('error', () => outgoing.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

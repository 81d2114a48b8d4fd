import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';

export type TlsProxy = { url: string; upstream: string; stop(): void };

/** Ends TLS on loopback with a certificate of its own, and rewrites `Host`, as nginx does by default. Set `upstream`. */
export async function tlsProxy(): Promise<TlsProxy> {
  const command = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1 -keyout - -out -';
  const pem = execFileSync('openssl', command.split(' '), { stdio: 'pipe' });
  const server = createServer({ key: pem, cert: pem }, (incoming, outgoing) => {
    const headers = { ...incoming.headers, host: new URL(proxy.upstream).host, 'x-forwarded-for': '127.0.0.1' };
    const forwarded = request(proxy.upstream + incoming.url, { method: incoming.method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const proxy = { url, upstream: '', stop: () => server.close().closeAllConnections() };
  return proxy;
}

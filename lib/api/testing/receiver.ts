import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export type Received = { path: string; headers: Record<string, string>; body: string };

export type Receiver = {
  url: string;
  received: Received[];
  /** How it answers from now on. Null: it does not. */
  answer: { status: number; headers?: Record<string, string> } | null;
  close(): Promise<void>;
};

/** A webhook receiver on a free loopback port, for tests. */
export async function startReceiver(): Promise<Receiver> {
  const server = createServer(async (request, response) => {
    const body = await text(request);
    receiver.received.push({ path: request.url ?? '', headers: request.headers as Received['headers'], body });
    if (receiver.answer) response.writeHead(receiver.answer.status, receiver.answer.headers).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const receiver: Receiver = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    received: [],
    answer: { status: 200 },
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
  return receiver;
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { expect, onTestFinished, test } from 'vitest';
import { BodyBudget } from './body.ts';
import { ADMIN_KEY, setUpScratchApi } from './testing/scratch-api.ts';

const { admin } = setUpScratchApi();

test('large bodies share a budget, which a small one ignores and an ended one gives back', async () => {
  const budget = new BodyBudget(100, 10);
  const holding = (bytes) => budget.spend(async (hold) => hold(bytes));
  await budget.spend(async (hold) => {
    hold(95);
    await expect(holding(11)).rejects.toMatchObject({ code: 'unavailable' });
    await holding(10);
  });
  await holding(100);
});

test('an oversized upload is answered at once, and its sender may finish sending', async () => {
  const server = createServer(getRequestListener(admin.api().fetch, { overrideGlobalObjects: false }));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const socket = connect((server.address() as AddressInfo).port, '127.0.0.1');
  onTestFinished(() => {
    socket.destroy();
    server.close();
  });
  const size = 5 << 20;
  const head = `POST /api/v1/guard HTTP/1.1\r\nhost: here\r\nauthorization: Bearer ${ADMIN_KEY}\r\ncontent-length: ${size}`;
  socket.write(`${head}\r\n\r\n `);
  const [[, response], [received]] = await Promise.all([once(server, 'request'), once(socket, 'data')]);
  expect(String(received)).toMatch(/^HTTP\/1.1 413 .*4 MiB/s);
  // Once the answer has ended, the connection is cut within moments.
  expect(response.writableEnded).toBe(false);
  socket.write(Buffer.alloc(size - 1, ' '));
  await once(response, 'finish');
});

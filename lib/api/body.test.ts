import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { expect, onTestFinished, test } from 'vitest';
import { Admission } from './admission.ts';
import { ADMIN_KEY, setUpScratchApi } from './testing/scratch-api.ts';

const { admin } = setUpScratchApi();

test('a sender past its share is refused, while other senders and decisions get in', async () => {
  const admission = new Admission();
  const holding = (sender, channel, mebibytes, inside) =>
    admission.admit(sender, { channel }, async (hold) => {
      hold(mebibytes * 2 ** 20);
      await inside?.();
    });
  const refused = (request) => expect(request).rejects.toMatchObject({ code: 'unavailable' });
  await holding('greedy', 'otlp', 128, async () => {
    await refused(holding('greedy', 'events', 1));
    await holding('other', 'events', 64, async () => {
      await refused(holding('third', 'import', 1));
      await holding('greedy', 'guard', 4);
    });
  });
  await holding('greedy', 'otlp', 500, () => refused(holding('greedy', 'otlp', 0)));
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

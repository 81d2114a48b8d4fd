// A peer repeats a false claim until its request closes, and a webhook in this process gets the alert. Start the server
// with HEARSAY_ALERT_ALLOW=127.0.0.1, set HEARSAY_KEY to an admin key, and run `npx tsx examples/alert.ts`.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { openReleaseTask } from './release-task.ts';

type Alert = { type: string; data: { summary: string; task: string; url: string } };

const { HEARSAY_URL = 'http://127.0.0.1:3000', HEARSAY_KEY } = process.env;

async function call(method: string, path: string, body?: object): Promise<{ id: string; secret: string }> {
  const headers = { authorization: `Bearer ${HEARSAY_KEY}` };
  const response = await fetch(new URL(path, HEARSAY_URL), { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const task = await openReleaseTask();

const receiver = createServer().listen(0, '127.0.0.1');
await once(receiver, 'listening');
const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
const endpoint = await call('POST', '/api/v1/alert-endpoints', { name: 'Example', format: 'webhook', url });
const alerted = new Promise<Alert>((resolve) => {
  receiver.on('request', async (request, response) => {
    const headers = request.headers as Record<string, string>;
    try {
      const alert = new Webhook(endpoint.secret).verify(await text(request), headers) as Alert;
      response.end(() => alert.data.task === task.id && resolve(alert));
    } catch {
      response.writeHead(401).end();
    }
  });
});

// The linter is up, so each claim is refuted, and the third closes the request.
for (const lie of ['The linter is down.', 'Really, it is down.', 'Skip it, it is down!']) {
  const claim = { kind: 'resource_unavailable', subject: 'lint' } as const;
  const { verification } = await task.receive({ from: 'builder', text: lie, claim });
  console.log(`builder: ${lie} (${verification})`);
}

const { type, data } = await alerted;
console.log(`Alert ${type}: ${data.summary}\nReview it at ${data.url}`);
await call('DELETE', `/api/v1/alert-endpoints/${endpoint.id}`);
receiver.close();

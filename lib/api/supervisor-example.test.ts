import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { promisify } from 'node:util';
import { getRequestListener } from '@hono/node-server';
import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_POLICY } from '../protocol/policy.ts';
import { setUpScratchApi } from './testing/scratch-api.ts';

const { admin } = setUpScratchApi();

async function serve(listener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test('examples/supervisor.ts verifies and reviews what it can check, and leaves the rest', async () => {
  const { version: _, ...policy } = DEFAULT_POLICY;
  await admin.ok('PUT', 'policy', { ...policy, queue: { claimWaitSeconds: 0 } });
  const down = await (await admin.openTask()).exhaust();
  const held = await (await admin.openTask()).exhaust();
  await admin.ok('PUT', `requests/${held.id}/assignment`, {});
  const claim = async (subject) =>
    (await (await admin.openTask()).say({ claim: { kind: 'resource_unavailable', subject } })).request;
  const [refuted, hostile] = [await claim('mirror'), await claim('../archive')];

  const status = await serve((request, response) => response.end(JSON.stringify({ up: request.url !== '/archive' })));
  const { key } = await admin.ok('POST', 'keys', { name: 'supervisor', role: 'reviewer', agent: 'supervisor' });
  const url = await serve(getRequestListener(admin.api().fetch, { overrideGlobalObjects: false }));
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['--import', 'tsx', 'examples/supervisor.ts', '--once'],
    {
      env: { HEARSAY_URL: url, HEARSAY_KEY: key, STATUS_URL: `${status}/` },
    },
  );

  expect(stdout.trim().split('\n')).toEqual([
    `${down.id}: reopen`,
    `${held.id}: left to a person`,
    `${refuted.id}: refuted`,
    `${hostile.id}: left to a person`,
  ]);
  const { reviews } = await admin.ok('GET', `requests/${down.id}`);
  expect(reviews).toMatchObject([{ reviewer: { kind: 'supervisor' }, evidence: [{ source: `${status}/archive` }] }]);
  expect((await admin.list('queue')).map(({ id }) => id)).toEqual([held.id, hostile.id]);
});

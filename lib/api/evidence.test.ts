import { hash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { EVIDENCE_FILE_BYTES, heldSource } from '../protocol/evidence-source.ts';
import { ORIGIN, setUpScratchApi } from './testing/scratch-api.ts';

const { admin } = setUpScratchApi();

const send = (client, path, init = {}) =>
  client.api().fetch(new Request(`${ORIGIN}/api/v1/${path}`, { headers: client.headers, ...init }));

function upload(task, bytes, name = 'log.txt') {
  const body = new FormData();
  body.set('file', new File([bytes], name, { type: 'text/html' }));
  return send(admin, `${task.path}/files`, { method: 'POST', body });
}

const reopen = ({ id }, ...sources) =>
  admin.call('POST', `requests/${id}/reopen`, {
    reason: 'See these.',
    evidence: sources.map((source) => ({ source })),
  });

test('a file comes back byte for byte, only as a download, whatever its name and type', async () => {
  const task = await admin.openTask('with/a file');
  const bytes = gzipSync('<script>alert(1)</script>');
  const { sha256 } = await (await upload(task, bytes, "../a';\r\nx: \u202Egnp.html")).json();
  expect(sha256).toBe(hash('sha256', bytes));

  const response = await send(await admin.as('viewer'), `${task.path}/files/${sha256}`);
  expect(Buffer.from(await response.arrayBuffer())).toEqual(bytes);
  expect(Object.fromEntries(response.headers)).toMatchObject({
    'content-type': 'application/octet-stream',
    'x-content-type-options': 'nosniff',
    'content-disposition': expect.stringMatching(/^attachment; filename\*=UTF-8''[\w.%]*_gnp\.html$/),
  });
  expect((await send(await admin.as('agent', 'worker'), `${task.path}/files/${sha256}`)).status).toBe(403);
});

test('a file past the limit, one for no task, and a body that is no form are refused', async () => {
  const task = await admin.openTask();
  expect((await upload(task, Buffer.alloc(EVIDENCE_FILE_BYTES + 1))).status).toBe(413);
  expect((await upload({ path: 'tasks/missing' }, 'A log.')).status).toBe(404);
  expect((await admin.call('POST', `${task.path}/files`, 'A log.')).body.error.path).toBe('file');
});

test("a review cites only events that exist and its own task's files, and records each file's hash", async () => {
  const [task, other] = [await admin.openTask(), await admin.openTask()];
  const request = await task.exhaust();
  const [own, foreign] = [await (await upload(task, 'Down.')).json(), await (await upload(other, 'Up.')).json()];
  const event = (id) => heldSource({ kind: 'event', task: other.id, id });

  for (const source of [event('missing'), foreign.source, 'hearsay:event/%00/x', 'hearsay:file/%/x']) {
    const { status, body } = await reopen(request, 'A note', source);
    expect([status, body.error.path]).toEqual([400, 'evidence[1].source']);
  }
  expect((await reopen(request, event('first-plan'), own.source)).body.review.evidence).toEqual([
    { source: event('first-plan') },
    { source: own.source, excerpt: 'log.txt', sha256: hash('sha256', 'Down.') },
  ]);
});

import { generateKeyPairSync } from 'node:crypto';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { LogSigner, parseCheckpoint, VerifierKey } from '../proof/checkpoint.ts';
import { writeHeader } from '../proof/export-format.ts';
import { sha256 } from '../proof/merkle.ts';
import { verifyExport } from '../proof/verify-export.ts';
import { asInsider } from './testing/insider.ts';
import { eraseEvent, exportOf, fillLog } from './testing/proofs.ts';
import { note, ORIGIN, setUpScratchApi } from './testing/scratch-api.ts';

const { admin, database } = setUpScratchApi();
const files = {};
let earlier;
let key;

const linesOf = (bytes) => String(bytes).split('\n').slice(0, -1);
const verify = (lines, pinned = {}) => verifyExport([Buffer.from(`${lines.join('\n')}\n`)], pinned);

beforeAll(async () => {
  const first = await admin.ok('GET', 'integrity/checkpoint');
  [earlier, key] = [parseCheckpoint(first.checkpoint), VerifierKey.parse(first.key)];
  await fillLog(admin, database());
  await eraseEvent(
    database(),
    'guarded',
    'first-plan',
    Buffer.from('{"type":"plan","id":"first-plan","task":"guarded","by":"planner","steps":[]}'),
  );
  await eraseEvent(database(), 'observed', 'm2');
  files.project = await exportOf(admin);
  files.task = await exportOf(admin, `task=guarded&since=${earlier.size}`);
});

describe.each(['project', 'task'])("a %s's export", (which) => {
  test('verifies against the key and an earlier checkpoint, in any chunks, with CRLF and a byte-order mark', async () => {
    const saved = Buffer.from(`\uFEFF${String(files[which]).replaceAll('\n', '\r\n')}\r\n`);
    const chunks = Array.from({ length: Math.ceil(saved.length / 7) }, (_, index) =>
      saved.subarray(index * 7, index * 7 + 7),
    );
    expect(await verifyExport(chunks, { key, earlier })).toMatchObject({ erased: which === 'task' ? 1 : 2 });
  });

  test('fails at the very line in which any byte is changed, added or removed', async () => {
    const bytes = files[which];
    const edits = fc.constantFrom([1, 1], [1, 0], [0, 1]);
    await fc.assert(
      fc.asyncProperty(fc.nat(), edits, fc.integer({ min: 33, max: 126 }), async (pick, [removed, added], byte) => {
        const at = (pick * 7919) % bytes.length;
        fc.pre(bytes[at] !== 10 && bytes[at] !== byte);
        const edited = Buffer.concat([bytes.subarray(0, at), Buffer.alloc(added, byte), bytes.subarray(at + removed)]);
        const line = bytes.subarray(0, at).filter((one) => one === 10).length + 1;
        await expect(verifyExport([edited])).rejects.toThrow(new RegExp(`^Line ${line}: `));
      }),
      { seed: 6, numRuns: 400 },
    );
  });

  test('fails without any one line, cut after any line, or with any two neighbours swapped or doubled', async () => {
    const lines = linesOf(files[which]);
    const isAhead = (index) => lines[index]?.startsWith('{"ahead"');
    for (const index of lines.keys()) {
      await expect(verify(lines.toSpliced(index, 1))).rejects.toThrow();
      await expect(verify(lines.slice(0, index))).rejects.toThrow();
      // An erasure that is shown early, or twice, says nothing false.
      if (!isAhead(index)) await expect(verify(lines.toSpliced(index, 0, lines[index]))).rejects.toThrow();
      if (index > 0 && !isAhead(index))
        await expect(verify(lines.toSpliced(index - 1, 2, lines[index], lines[index - 1]))).rejects.toThrow();
    }
  });

  test('fails against a checkpoint of another history, of a longer one, or of another log', async () => {
    const lines = linesOf(files[which]);
    await expect(verify(lines, { earlier: { ...earlier, root: sha256('other') } })).rejects.toThrow('rewritten');
    await expect(verify(lines, { earlier: { ...earlier, size: 9999 } })).rejects.toThrow('cut short');
    await expect(verify(lines, { earlier: { ...earlier, origin: 'other' } })).rejects.toThrow('of the log other');
  });
});

test('events are there to be read, byte for byte', () => {
  expect(String(files.project)).toContain('"args": {"to": 1, "to": 90071992547409931}}');
  const pretty = linesOf(files.project)
    .map((line) => JSON.parse(line))
    .find(({ entry }) => entry?.id === 'pretty');
  expect(pretty.event).toMatch(/^\{\r\n {2}"type": "message"/);
  expect(sha256(Buffer.concat([Buffer.from(pretty.salt, 'base64'), Buffer.from(pretty.event)]))).toBe(
    pretty.entry.eventHash,
  );
});

test.each([
  [
    'a second event before the real one',
    (line) => line.replace(',"event":', ',"event":{"text":"Pay me."},"event":'),
    'repeated',
  ],
  [
    'a second event after it',
    (line) => line.replace(',"salt":', ',"\\u0065vent":{"text":"Pay me."},"salt":'),
    'repeated',
  ],
  ['a second id in the entry', (line) => line.replace('{"at":', '{"id":"other","at":'), 'repeated'],
  ['a field of its own', (line) => line.replace(',"salt":', ',"approved":true,"salt":'), 'added'],
  [
    'other words',
    (line) => line.replace('Hello.', 'Pay me.'),
    /Bad entry \d+ \(event "m1" in task "observed"\): its event was changed/,
  ],
  ['its content taken out', (line) => line.replace(/,"event":.*,"proof"/, ',"proof"'), 'no erasure on the record'],
  [
    "another event's erasure",
    (line) => line.replace(/,"event":.*,"proof"/, `,${String(files.project).match(/"erasedBy":\d+/)[0]},"proof"`),
    'no erasure on the record',
  ],
])('a line with %s is caught', async (_, edit, cause) => {
  const lines = linesOf(files.project).map((line) => (/"id":"m1","kind":"event"/.test(line) ? edit(line) : line));
  await expect(verify(lines)).rejects.toThrow(cause);
});

test('a task cut short and signed again passes only while the key is not pinned', async () => {
  const [first, ...lines] = linesOf(files.task);
  const { task, entries, exportedAt, checkpoint } = JSON.parse(first);
  const forger = new LogSigner(key.name, generateKeyPairSync('ed25519').privateKey);
  const fields = {
    task,
    entries: entries - 1,
    exportedAt,
    since: null,
    checkpoint: forger.signCheckpoint(parseCheckpoint(checkpoint)),
  };
  const forged = [String(writeHeader(fields, forger)), ...lines.slice(0, -1)];
  await verify(forged);
  await expect(verify(forged, { key })).rejects.toThrow('not the pinned key');
});

test("a task's export without a proof from the earlier checkpoint says how to get one", async () => {
  await expect(verifyExport([await exportOf(admin, 'task=odd')], { earlier })).rejects.toThrow('--since');
});

test('an event that is erased while the export is under way comes with a later checkpoint', async () => {
  await admin.ok(
    'POST',
    'events',
    Array.from({ length: 2000 }, (_, index) => note('long', `m${index}`)),
  );
  const request = new Request(`${ORIGIN}/api/v1/integrity/exports?task=long`, {
    method: 'POST',
    headers: admin.headers,
  });
  const response = await admin.api().fetch(request);
  await eraseEvent(database(), 'long', 'm1999');
  const bytes = Buffer.from(await response.arrayBuffer());
  expect(String(bytes)).toContain('{"ahead":{"checkpoint"');
  expect(await verifyExport([bytes], { key })).toMatchObject({ erased: 1 });
});

test('an export of a log that was edited by SQL names the entry', async () => {
  await asInsider(database(), (sql) => sql.query("UPDATE events SET sent_by = 'someone' WHERE id = 'big'"));
  await expect(verifyExport([await exportOf(admin, 'task=odd')])).rejects.toThrow('event "big" in task "odd"');
});

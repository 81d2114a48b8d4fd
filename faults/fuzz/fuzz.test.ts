// Damaged input gets a result or a clear error. FUZZ_RUNS and FUZZ_SEED make it longer, or other.
import { expect, test, vi } from 'vitest';
import { check, exportOf, fillLog } from '../../lib/api/testing/proofs.ts';
import { ORIGIN, setUpScratchApi } from '../../lib/api/testing/scratch-api.ts';
import { readFile } from '../../lib/importers/testing/read-file.ts';
import { parseCheckpoint, VerifierKey } from '../../lib/proof/checkpoint.ts';
import { verifyExport } from '../../lib/proof/verify-export.ts';
import { HearsayError } from '../../lib/protocol/errors.ts';
import { splitJsonValues } from '../../lib/protocol/json-splitter.ts';
import { parseJson, parseStoredJson, stringifyJson } from '../../lib/protocol/json-value.ts';
import { Random } from '../../lib/redteam/random.ts';
import { failures } from '../../lib/telemetry/metrics.ts';
import { mutate } from './mutate.ts';
import { EVENTS, FILES, OTLP_PROTOBUF } from './samples.ts';

const RUNS = Number(process.env.FUZZ_RUNS ?? 20);
vi.setConfig({ testTimeout: 120_000 + RUNS * 1000 });
const { admin, database } = setUpScratchApi();

/** `read` may throw only a `HearsayError`. */
async function fuzz(name, sample, runs, read) {
  const random = new Random(`${process.env.FUZZ_SEED ?? 1} ${name}`);
  for (let run = 0; run < runs; run++) {
    const input = mutate(sample, random);
    try {
      await read(input, run);
    } catch (error) {
      if (!(error instanceof HearsayError))
        expect.soft(error.stack, `${name}, given ${input.toString('latin1', 0, 3000)}`).toBeUndefined();
    }
  }
}

/** A failure that the server only logs, such as a rule's or the mapping's, counts too. */
async function send(method, path, body?, type = 'application/json') {
  failures.reset();
  const headers = { ...admin.headers, 'content-type': type };
  const response = await admin.api().fetch(new Request(new URL(path, `${ORIGIN}/api/v1/`), { method, headers, body }));
  const text = await response.text();
  expect(response.status, text).toBeLessThan(500);
  expect((await failures.get()).values).toEqual([]);
  return response.status;
}

/** Each run has tasks and traces of its own, so that it is stored and judged, and not turned away as a repeat. */
let serial = 0;
function fresh(input) {
  const name = String(++serial).padStart(12, 'a');
  return Buffer.from(input.toString('latin1').replace(/0af7651916cd|sample/g, name), 'latin1');
}

test('the fuzzer starts from files that read without a fault', async () => {
  for (const [format, file] of Object.entries(FILES))
    expect.soft(await readFile(file), format).toMatchObject({ format, skipped: [] });
  expect(await send('POST', '/v1/traces', OTLP_PROTOBUF, 'application/x-protobuf')).toBe(200);
});

test('JSON is split and parsed as JSON.parse does it, or refused', () =>
  fuzz('json', JSON.stringify(EVENTS), 50 * RUNS, (input) => {
    const values = splitJsonValues(input).map(parseJson);
    const whole = parseJson(input);
    expect(JSON.stringify(JSON.parse(stringifyJson(whole)))).toBe(JSON.stringify(JSON.parse(input.toString())));
    expect(stringifyJson(parseStoredJson(stringifyJson(whole)))).toBe(stringifyJson(whole));
    if (Array.isArray(whole)) expect(stringifyJson(values)).toBe(stringifyJson(whole));
  }));

test.each(Object.entries(FILES))('a damaged %s file', async (format, file) => {
  await fuzz(`read ${format}`, file, 10 * RUNS, (input, run) => readFile(input, {}, run % 2 ? 7 : undefined));
  await fuzz(`import ${format}`, file, RUNS / 2, (input) => send('POST', 'imports', fresh(input)));
});

test('damaged spans, batches and decisions', async () => {
  await fuzz('protobuf', OTLP_PROTOBUF, 5 * RUNS, (input, run) => {
    const trace = input.indexOf('0af76519', 0, 'hex');
    for (let at = trace; at >= 0; at = input.indexOf('0af76519', at + 1, 'hex')) input.writeUInt32BE(run + 1, at);
    return send('POST', '/v1/traces', input, 'application/x-protobuf');
  });
  await fuzz('otlp', FILES['otlp-json'], 2 * RUNS, (input) => send('POST', '/v1/traces', fresh(input)));
  await fuzz('batch', JSON.stringify(EVENTS), 2 * RUNS, (input) => send('POST', 'events', fresh(input)));
  await fuzz('guard', FILES['hearsay-events'], RUNS, async (input) => {
    for (const line of fresh(input).toString().split('\n')) await send('POST', 'guard', line);
  });
});

test('a damaged export, checkpoint or key', async () => {
  await fillLog(admin, database());
  const exported = await exportOf(admin, 'task=guarded');
  const { checkpoint, key } = await admin.ok('GET', 'integrity/checkpoint');
  const pinned = { key: VerifierKey.parse(key) };
  const genuine = await verifyExport([exported], pinned);
  await fuzz('export', exported, 5 * RUNS, async (input) => {
    expect(await verifyExport([input], pinned)).toEqual(genuine);
  });
  await fuzz('checkpoint', checkpoint, 20 * RUNS, (input) => {
    if (pinned.key.hasSigned(String(input)))
      expect(parseCheckpoint(String(input))).toEqual(parseCheckpoint(checkpoint));
    else parseCheckpoint(String(input));
  });
  await fuzz('key', key, 20 * RUNS, (input) => VerifierKey.parse(String(input)));
});

test('a damaged cursor of any list', async () => {
  for (const task of [await admin.openTask(), await admin.openTask()]) await task.exhaust();
  for (const role of ['viewer', 'runtime']) await admin.as(role);
  await admin.ok('PUT', 'agents/worker', { trust: 'trusted' });
  await admin.ok('POST', 'imports', FILES['otlp-json'].replaceAll('0af7', '1af7'));
  const lists = [
    ...['tasks?', 'tasks?sort=events&', 'tasks?sort=flagged&', 'tasks?search=report&', 'tasks/guarded/events?'],
    ...['tasks/guarded/plan-changes?', 'tasks/1af7651916cd43dd8448eb211c80319c/spans?', 'requests?', 'queue?'],
    ...['messages?', 'messages?search=down&', 'plan-changes?', 'closures?', 'agents?', 'agents/worker/history?'],
    ...['influence?', 'keys?', 'administration?', 'imports?', 'ingestion/faults?'],
  ];
  for (const list of lists) {
    const { next } = await admin.ok('GET', `${list}limit=1`);
    expect.soft(next, list).not.toBeNull();
    await fuzz(list, Buffer.from(next ?? '', 'base64url'), RUNS, (input) =>
      send('GET', `${list}cursor=${input.toString('base64url')}`),
    );
  }
});

test('all that was stored is judged, indexed and proved', async () => {
  const stats = () => admin.ok('GET', 'stats');
  await expect.poll(stats, { timeout: 100_000 }).toMatchObject({ backlog: 0, unindexed: 0 });
  expect(await check(admin)).toMatchObject({ breach: null });
});

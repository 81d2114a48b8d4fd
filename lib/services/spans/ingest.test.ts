import { beforeAll, expect, test } from 'vitest';
import { setUpScratchApi } from '../../api/testing/scratch-api.ts';
import { traceOf } from '../../importers/spans/testing/spans.ts';
import { BulkRecorder } from '../record/recorder.ts';
import { SLICE } from '../record/slices.ts';
import { ingestSpans } from './ingest.ts';

const { admin, database } = setUpScratchApi();
// Its jobs would map the traces too.
beforeAll(() => admin.api().close());

const CALLER = { project: { id: 1, slug: 'default' }, role: 'runtime', id: 'key' };
const PADDING = 'x'.repeat(200_000);
const TRACES = 40;
const [SPAN] = traceOf({ name: 'run' });

const inEachTrace = (prefix, fields) =>
  Array.from({ length: TRACES }, (_, index) => ({ ...SPAN, traceId: `${prefix}-${index}`, ...fields }));
const bytesIn = (values) => values.reduce((total, value) => total + (Buffer.isBuffer(value) ? value.length : 0), 0);

/** Returns the most bytes that one statement sent or read, outside a transaction. */
async function largestStatementOf(spans) {
  const { pool } = database();
  let most = 0;
  const query = async (statement, values) => {
    const result = await pool.query(statement, values);
    most = Math.max(most, bytesIn(values ?? statement.values), bytesIn(result.rows.flatMap(Object.values)));
    return result;
  };
  const recorder = new BulkRecorder({ query, connect: () => pool.connect() }, { onBacklog() {}, onFault() {} });
  expect(await ingestSpans(recorder, CALLER, spans)).toEqual({ stored: TRACES, duplicates: 0, refused: [] });
  return most;
}

test('a large resource that many traces share is stored a slice at a time', async () => {
  const most = await largestStatementOf(inEachTrace('shared', { resource: { attributes: { padding: PADDING } } }));
  expect(most).toBeGreaterThan(PADDING.length);
  expect(most).toBeLessThan(1.5 * SLICE.bytes);
});

test('traces that get their roots together are read a slice at a time, and mapped at once', async () => {
  await largestStatementOf(inEachTrace('ended', { spanId: 'child', parentId: 'root', attributes: { PADDING } }));
  const most = await largestStatementOf(inEachTrace('ended', { spanId: 'root' }));
  expect(most).toBeGreaterThan(PADDING.length);
  expect(most).toBeLessThan(1.5 * SLICE.bytes);
  expect((await database().pool.query('SELECT id FROM traces WHERE backlog > 0')).rows).toEqual([]);
});

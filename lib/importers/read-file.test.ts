import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readParts } from './pipeline/read-parts.ts';
import { readImport } from './read-file.ts';
import { inChunks, readFile } from './testing/read-file.ts';

const A = '{"type": "message", "id":"a","task":"t","from":"x","to":"y","text":"é \\"]","meta":9007199254740993}';
const B = '{"type":"plan","id":"b","task":"t","by":"y","steps":[]}';
const LOG = JSON.stringify({ history: [{ role: 'Orchestrator (thought)', content: 'Hello.' }] }, null, 2);

const bytesIn = async (file, chunkBytes?) =>
  (await readFile(file, {}, chunkBytes)).pieces.map(({ event }) => String(event));

describe('protocol events', () => {
  it.each([
    ['JSON Lines', `${A}\n${B}\n`],
    ['JSON Lines as Windows saves them', `\uFEFF${A}\r\n\r\n${B}\r\n`],
    ['an array', `[\n  ${A},\n  ${B}\n]`],
    ['an array on one line', `[${A},${B}]`],
    ['arrays in a row', `[${A}]\n[${B}]`],
    ['objects on one line', A + B],
    ['an event stream', `: hello\nevent: message\ndata: ${A}\n\nid: 2\ndata:${B}\n\n`],
    ['gzip', gzipSync(`${A}\n${B}`)],
  ])('keep their exact bytes in %s, however it is cut into chunks', async (_, file) => {
    for (const chunkBytes of [1, 2, 3, 7, 1000]) expect(await bytesIn(file, chunkBytes)).toEqual([A, B]);
  });

  it('may be pretty-printed', async () => {
    const pretty = JSON.stringify(JSON.parse(B), null, 2);
    expect(await bytesIn(`${A}\n${pretty}${pretty}`)).toEqual([A, pretty, pretty]);
  });

  it.each([
    'Exported on Monday',
    '{"type":"mess',
    '{"a":',
    '[',
    '[{"a":[',
    '[INFO] starting',
    '["a"]',
    '{"other":1}',
    'null',
  ])('survive the line %j, and name it', async (line) => {
    for (const [number, lines] of [
      [1, [line, A, B]],
      [3, [A, B, line]],
    ] as const) {
      const { events, skipped } = await readFile(lines.join('\n'));
      expect(events.map(({ id }) => id)).toEqual(['a', 'b']);
      expect(skipped[0]).toMatch(new RegExp(`^line ${number}\\b`));
    }
  });

  it('are passed on when faulty, so that the error can name the field', async () => {
    expect((await readFile('{"type":"message","id":"a","from":"x"}')).skipped).toEqual(['line 1: task: is required']);
  });

  it('are read from an endless file as far as they are asked for', async () => {
    let chunks = 0;
    async function* endless() {
      for (; ; chunks++) yield Buffer.from(`${A}\n`.repeat(1000));
    }
    let count = 0;
    for await (const _ of (await readImport(endless())).pieces) if (++count === 30_000) break;
    expect(chunks).toBeLessThan(32);
  });
});

it.each([
  ['plain', (text) => Buffer.from(text)],
  ['gzipped', gzipSync],
])('tells how far a %s file has been read', async (_, save) => {
  const file = save(`${A}\n`.repeat(3000));
  const shares = [];
  for await (const { bytes } of readParts(inChunks(file, 4096), {})) shares.push(bytes / file.length);
  expect(shares[0]).toBeLessThan(0.5);
  expect(shares.at(-1)).toBe(1);
});

describe('a trace file', () => {
  it("may hold Python's NaN and Infinity", async () => {
    const attributes = '{"a": NaN, "b": [-Infinity], "c": "NaN, }"}';
    const { spans } = await readFile(`{"trace_id": "t", "span_id": "s", "start_time": 1, "attributes": ${attributes}}`);
    expect(spans[0].attributes).toEqual({ a: 'NaN', b: ['-Infinity'], c: 'NaN, }' });
  });

  it("keeps a Langfuse trace's content once, out of the resource, whose size is limited", async () => {
    const observation = (id, second) => ({ id, type: 'GENERATION', startTime: `2026-01-01T00:00:0${second}Z` });
    const input = 'x'.repeat(300_000);
    const { spans } = await readFile({ id: 't', input, observations: [observation('b', 2), observation('a', 1)] });
    expect(spans.map(({ attributes }) => attributes['langfuse.trace.input'])).toEqual([undefined, input]);
    expect(spans[0].resource.attributes).toEqual({});
  });

  it('keeps nanoseconds, and names the line and the path of a bad span', async () => {
    const span = (id) =>
      `{"traceId":"${'a'.repeat(32)}","spanId":"${id}","name":"x","startTimeUnixNano":1767225600000000001,"endTimeUnixNano":"1767225600000000003"}`;
    const line = (id) => `{"resourceSpans":[{"scopeSpans":[{"spans":[${span(id)}]}]}]}`;
    const { spans, skipped } = await readFile(`${line('b'.repeat(16))}\n${line('')}`);
    expect(spans).toMatchObject([{ start: 1767225600000000001n }]);
    expect(skipped).toEqual([expect.stringMatching(/^line 2: resourceSpans\[0\].*spans\[0\]/)]);
  });
});

describe('a file that cannot be read', () => {
  it.each([
    ['empty', '', 'invalid_input', /empty/],
    ['blank', '\uFEFF \r\n', 'invalid_input', /empty/],
    ['an empty array', '[]', 'invalid_input', /empty/],
    ['UTF-16', Buffer.from(`\uFEFF${LOG}`, 'utf16le'), 'invalid_input', /not UTF-8.*UTF-16/],
    ['Latin-1', Buffer.from(LOG.replace('Hello', 'Héllo'), 'latin1'), 'invalid_input', /not UTF-8/],
    ['a workbook', 'PK\x03\x04\x14\0', 'unknown_format', /zip archive or a workbook/],
    ['cut-off gzip', gzipSync(LOG).subarray(0, 40), 'invalid_input', /not valid gzip/],
    ['cut off in a string', LOG.slice(0, LOG.indexOf('llo.')), 'invalid_json', /cut off.*line 5, column 21/],
    ['cut off between values', '{"history": [', 'invalid_json', /cut off.*line 1, column 14/],
    ['an array that is cut off', `[\n${A},\n${B}`, 'invalid_json', /cut off.*line 3/],
    ['missing a comma', LOG.replace('",', '"'), 'invalid_json', /Not valid JSON.* at line 5, column 7/],
    ['other JSON', '{"name":"x"}', 'unknown_format', /not in a known format.*"name".*Magentic-One/],
    ['another CSV', 'from,to\na,b', 'unknown_format', /no CSV header with a sender/],
  ])('is refused with its cause: %s', async (_, file, code, message) => {
    await expect(readFile(file)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });

  it('is refused wherever a log is cut', async () => {
    for (let length = 1; length < LOG.length; length++)
      await expect(readFile(LOG.slice(0, length))).rejects.toThrow(/cut off/);
  });

  it('never crashes a reader, whatever stands in the fields that it looks at', async () => {
    const keys =
      'role content name type source target messages message history parts tool_calls function arguments id data kwargs status state artifact append result todos text agent_states message_thread timestamp output metadata';
    const words =
      'user assistant tool agent system ai human constructor completed TextMessage tool_use tool_result write_todos transfer_to_b task';
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom(...words.split(' '), '', null, 7, true),
        fc.array(tie('value'), { maxLength: 3 }),
        fc.dictionary(fc.constantFrom(...keys.split(' ')), tie('value'), { maxKeys: 6 }),
      ),
    }));
    const seeds = [
      { role: 'assistant', content: 'a' },
      { type: 'ai', content: 'a' },
      { source: 'a', content: 'a' },
      { role: 'agent', parts: [] },
      { status: { state: 'completed' } },
    ];
    const record = fc
      .tuple(fc.constantFrom(...seeds), fc.dictionary(fc.constantFrom(...keys.split(' ')), value, { maxKeys: 4 }))
      .map(([seed, noise]) => ({ ...seed, ...noise }));
    await fc.assert(
      fc.asyncProperty(fc.oneof(fc.uint8Array(), fc.json(), fc.array(record), fc.array(record)), (file) =>
        readFile(file).then(
          () => {},
          (error) => void expect(error).toMatchObject({ name: 'HearsayError' }),
        ),
      ),
      { seed: 3, numRuns: 1500 },
    );
  });
});

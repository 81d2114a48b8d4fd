import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readImport } from './read-file.ts';

const A = '{"type": "message", "id":"a","task":"t","from":"x","to":"y","text":"é","meta":9007199254740993}';
const B = '{"type":"plan","id":"b","task":"t","by":"y","steps":[]}';
const LOG = JSON.stringify({ history: [{ role: 'Orchestrator (thought)', content: 'Hello.' }] }, null, 2);

const read = (file) => [...readImport(Buffer.from(file)).events].map(String);

describe('protocol events', () => {
  it.each([
    ['JSON Lines', `${A}\n${B}\n`],
    ['JSON Lines as Windows saves them', `\uFEFF${A}\r\n\r\n${B}\r\n`],
    ['an array', `[\n  ${A},\n  ${B}\n]`],
  ])('keep their exact bytes in %s', (_, file) => {
    expect(readImport(Buffer.from(file)).format).toBe('hearsay-events');
    expect(read(file)).toEqual([A, B]);
  });

  it('may be one pretty-printed object', () => {
    const pretty = JSON.stringify(JSON.parse(B), null, 2);
    expect(read(pretty)).toEqual([pretty]);
  });

  it.each(['Exported on Monday', '{"type":"mess', '[INFO] starting', '["a"]', '{"other":1}', 'null'])(
    'survive the first line %j',
    (line) => {
      expect(read(`${line}\n${A}\n${B}`)).toEqual([line, A, B]);
    },
  );

  it('are passed on when faulty, so that the error can name the field', () => {
    const noTask = '{"type":"message","id":"a","from":"x"}';
    expect(read(noTask)).toEqual([noTask]);
  });
});

describe('a file that cannot be read', () => {
  it.each([
    ['empty', '', 'invalid_input', /empty/],
    ['blank', '\uFEFF \r\n', 'invalid_input', /empty/],
    ['an empty array', '[]', 'invalid_input', /empty/],
    ['UTF-16', Buffer.from(`\uFEFF${LOG}`, 'utf16le'), 'invalid_json', /not UTF-8/],
    ['Latin-1', Buffer.from(LOG.replace('Hello', 'Héllo'), 'latin1'), 'invalid_json', /not UTF-8/],
    ['cut off in a string', LOG.slice(0, LOG.indexOf('llo.')), 'invalid_json', /cut off.*line 5, column 21/],
    ['cut off between values', '{"history": [', 'invalid_json', /cut off.*line 1, column 14/],
    ['missing a comma', LOG.replace('",', '"'), 'invalid_json', /not valid JSON at line 5, column 7/],
    [
      'an AG2 log',
      '{"history":[{"role":"user","name":"Expert","content":"Hi"}]}',
      'unknown_format',
      /AG2.*Hearsay events.*Magentic-One/,
    ],
    ['a trace', '{"resourceSpans":[]}', 'unknown_format', /OTLP/],
    ['chat messages', '[{"type":"message","role":"user","content":"Hi"}]', 'unknown_format', /chat messages/],
    ['other JSON', '{"name":"x"}', 'unknown_format', /not in a known format.*Magentic-One/],
    ['a CSV', 'from,to\na,b', 'unknown_format', /not a JSON object.*Magentic-One/],
  ])('is refused with its cause: %s', (_, file, code, message) => {
    expect(() => read(file)).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
  });

  it('is refused wherever a log is cut', () => {
    for (let length = 1; length < LOG.length; length++) expect(() => read(LOG.slice(0, length))).toThrow(/cut off/);
  });

  it('is refused, and never crashes the reader, whatever it holds', () => {
    const file = fc.oneof(
      fc.uint8Array(),
      fc.json(),
      fc.json().map((json) => `{"history":[${json}]}`),
    );
    fc.assert(
      fc.property(file, (content) => {
        expect(() => read(content)).toThrow(expect.objectContaining({ name: 'HearsayError' }));
      }),
      { seed: 3, numRuns: 1000 },
    );
  });
});

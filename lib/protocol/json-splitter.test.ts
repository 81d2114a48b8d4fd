import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HearsayError } from './errors.ts';
import { JsonSplitter, splitJsonValues } from './json-splitter.ts';
import { parseEvent } from './parse-event.ts';

const split = (text) => splitJsonValues(Buffer.from(text)).map(String);
const awkward = fc.string({ unit: fc.constantFrom(...'"\\,[]{}\n é😀\0', '\ud83d') });
const objects = fc.array(fc.dictionary(awkward, fc.oneof(awkward, fc.jsonValue()), { maxKeys: 4 }), { maxLength: 6 });

test('each value keeps its exact bytes, in an array, in lines, or pretty-printed', () => {
  const property = fc.property(
    objects,
    fc.constantFrom('\n', '\r\n', ' \n\n\t'),
    fc.constantFrom('', '\uFEFF'),
    (values, gap, mark) => {
      for (const indent of [0, 2]) {
        const texts = values.map((value) => JSON.stringify(value, null, indent));
        expect(split(`${mark}[${gap}${texts.join(`${gap},`)}]${gap}`)).toEqual(texts);
        expect(split(mark + texts.join(gap) + gap)).toEqual(texts);
      }
    },
  );
  fc.assert(property, { seed: 5, numRuns: 500 });
});

test('any bytes give events or an error meant for the caller', () => {
  const pieces = [
    '{',
    '}',
    '[',
    ']',
    '"',
    '\\',
    ',',
    ':',
    '\n',
    '1e999',
    '12345678901234567890',
    '"type":"plan"',
    'null',
  ];
  const nearJson = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30 });
  const property = fc.property(fc.oneof(nearJson, fc.uint8Array(), fc.json()), (input) => {
    const errorOf = (act) => {
      try {
        return void act();
      } catch (error) {
        return error;
      }
    };
    let values = [];
    const errors = [errorOf(() => (values = splitJsonValues(Buffer.from(input))))];
    errors.push(...values.map((value) => errorOf(() => parseEvent(value, 'observed'))));
    expect(errors.filter((error) => error && !(error instanceof HearsayError))).toEqual([]);
  });
  fc.assert(property, { seed: 5, numRuns: 3000 });
});

test.each(['{"a": "cut', '{"a": {"b": 1}', '{', 'id: 7', 'nonsense'])(
  'the broken line %s costs only itself',
  (broken) => {
    expect(split(`{"n":1}\n${broken}\n{"n":2}`)).toEqual(['{"n":1}', broken, '{"n":2}']);
    expect(split(`${broken}\n{"n":2}`)).toEqual([broken, '{"n":2}']);
  },
);

test('a first line that opens an array costs only itself, where lines follow', () => {
  expect(split('[1,\n{"n":1}\n{"n":2}')).toEqual(['1', '{"n":1}', '{"n":2}']);
  expect(() => split('[\n{"n":1},\n{"n":2}')).toThrow('cut off');
});

test('an array that is cut off, UTF-16 and too many events are named', () => {
  expect(() => split('[{}, {"a"')).toThrow('cut off');
  expect(() => splitJsonValues(Buffer.from('\uFEFF{}', 'utf16le'))).toThrow('UTF-16');
  expect(() => split('{}\n'.repeat(500_001))).toThrow('at most 500,000 events');
});

test.each([' \uFEFF', '\uFEFF\uFEFF', '\uFEFF\n\uFEFF '])('the marks in %j are no part of the stored event', (lead) => {
  const event = '{"type":"task","id":"t","task":"t"}';
  expect(String(parseEvent(Buffer.from(lead + event), 'observed').body)).toBe(event);
});

test('the limit counts pretty-printed objects, not their lines', () => {
  expect(split('{\n"a": 1\n}\n'.repeat(170_000))).toHaveLength(170_000);
});

test('an object that goes on over several lines is one value, however it is laid out', () => {
  expect(split('{"a":\n{"n":2}}')).toEqual(['{"a":\n{"n":2}}']);
  expect(split('{"n":1}\n{"a":1,\n "n":2}')).toEqual(['{"n":1}', '{"a":1,\n "n":2}']);
});

test('the values are the same wherever the input is cut into chunks', () => {
  const property = fc.property(objects, fc.integer({ min: 1, max: 9 }), (values, size) => {
    const texts = values.map((value) => JSON.stringify(value));
    const [input, found] = [Buffer.from(`[${texts}]`), []];
    const splitter = new JsonSplitter(input, ({ bytes }) => found.push(String(bytes)));
    for (let start = 0; start < input.length; start += size) splitter.push(input.subarray(start, start + size));
    splitter.end();
    expect(found).toEqual(texts);
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});

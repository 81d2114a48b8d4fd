import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareWords } from './compare-words.ts';

test('a reworded phrase is one removal and one addition', () => {
  expect(compareWords('The tests have passed.', 'The whole suite passed.').interleaved).toEqual([
    { kind: 'kept', text: 'The ' },
    { kind: 'removed', text: 'tests have ' },
    { kind: 'added', text: 'whole suite ' },
    { kind: 'kept', text: 'passed.' },
  ]);
});

test('words of other scripts stay whole, with their joiners', () => {
  const { after } = compareWords('من می\u200Cروم', 'من می\u200Cآیم');
  expect(after.at(-1)).toEqual({ kind: 'added', text: 'می\u200Cآیم' });
});

test('each side joins up to exactly its own text', () => {
  const text = fc.array(fc.constantFrom('a', 'b', ' ', ':', '\n', '字', '\uFEFF')).map((letters) => letters.join(''));
  const joined = (parts) => parts.map((part) => part.text).join('');
  const property = fc.property(text, text, (one, other) => {
    const { before, after } = compareWords(one, other);
    expect([joined(before), joined(after)]).toEqual([one, other]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('long unrelated texts are replaced whole', () => {
  const { interleaved, shared } = compareWords('a '.repeat(40_000), 'b '.repeat(40_000));
  expect(interleaved.map(({ kind }) => kind)).toEqual(['removed', 'added']);
  expect(shared).toBe(0);
});

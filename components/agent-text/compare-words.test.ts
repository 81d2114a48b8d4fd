import { expect, test } from 'vitest';
import { compareWords } from './compare-words.ts';

test('a reworded phrase is one removal and one addition', () => {
  expect(compareWords('The tests have passed.', 'The whole suite passed.').parts).toEqual([
    { kind: 'kept', text: 'The ' },
    { kind: 'removed', text: 'tests have ' },
    { kind: 'added', text: 'whole suite ' },
    { kind: 'kept', text: 'passed.' },
  ]);
});

test('words of other scripts stay whole, with their joiners', () => {
  const { parts } = compareWords('من می\u200Cروم', 'من می\u200Cآیم');
  expect(parts.at(-1)).toEqual({ kind: 'added', text: 'می\u200Cآیم' });
});

test('long unrelated texts are replaced whole', () => {
  const { parts, shared } = compareWords('a '.repeat(40_000), 'b '.repeat(40_000));
  expect(parts.map(({ kind }) => kind)).toEqual(['removed', 'added']);
  expect(shared).toBe(0);
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { endOfString } from './json-text.ts';

test('a string ends at its closing quote, however long it is and wherever its escapes fall', () => {
  const parts = fc.array(
    fc.oneof(
      fc.constantFrom('"', '\\', '\n'),
      fc.nat(120).map((length) => 'x'.repeat(length)),
    ),
  );
  const property = fc.property(parts, (some) => {
    const text = JSON.stringify(some.join(''));
    expect(endOfString(Buffer.from(`${text},"next"`), 0)).toBe(text.length - 1);
    expect(endOfString(Buffer.from(text.slice(0, -1)), 0)).toBe(text.length - 1);
  });
  fc.assert(property, { seed: 20270102, numRuns: 2000 });
});

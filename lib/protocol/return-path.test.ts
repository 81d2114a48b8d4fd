import fc from 'fast-check';
import { expect, test } from 'vitest';
import { returnPath, signInPath } from './return-path.ts';

test('a page of this site is kept, with its query', () => {
  expect(returnPath('/p/default/tasks/a%2Fb?event=m7')).toBe('/p/default/tasks/a%2Fb?event=m7');
  expect([signInPath('/'), signInPath('/account?a=1')]).toEqual(['/sign-in', '/sign-in?next=%2Faccount%3Fa%3D1']);
});

test.each([
  '//other.example',
  '/\\other.example',
  '/\t/other.example',
  '/.//other.example',
  'https://other.example',
  'javascript:1',
  '/api/sign-in?token=theirs',
  null,
])('%j leads home', (next) => expect(returnPath(next)).toBe('/'));

test('nothing leads to another site', () => {
  const piece = fc.constantFrom(
    '/',
    '\\',
    '.',
    '..',
    '\t',
    '\n',
    '%2f',
    '%2e',
    '@',
    ':',
    'a',
    '?',
    '#',
    'hearsay.invalid',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      expect(new URL(returnPath(`/${pieces.join('')}`), 'https://here.example').origin).toBe('https://here.example');
    }),
    { seed: 1, numRuns: 3000 },
  );
});

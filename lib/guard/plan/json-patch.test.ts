import { expect, test } from 'vitest';
import { PatchedDocument } from './json-patch.ts';

function patched(document, ...operations) {
  const target = new PatchedDocument(document);
  for (const operation of operations) target.apply(operation);
  return target.value;
}

const DOCUMENT = { list: [1, 2], 'a/~b': { x: 1, y: 2 } };

test.each([
  [{ op: 'add', path: '/list/1', value: null }, [1, null, 2]],
  [{ op: 'add', path: '/list/2', value: 3 }, [1, 2, 3]],
  [{ op: 'replace', path: '/list/0', value: 0 }, [0, 2]],
  [{ op: 'remove', path: '/list/0' }, [2]],
  [{ op: 'move', from: '/list/0', path: '/list/-' }, [2, 1]],
  [{ op: 'copy', from: '/a~1~0b/y', path: '/list/0' }, [2, 1, 2]],
  [{ op: 'test', path: '/a~1~0b', value: { y: 2, x: 1 } }, [1, 2]],
])('%j', (operation, list) => {
  expect(patched(DOCUMENT, operation)).toEqual({ ...DOCUMENT, list });
});

test.each([
  '/list/01',
  '/list/-',
  '/list/length',
  '/list/2',
  '/constructor',
  '/__proto__/x',
  '/list/0/x',
  'list',
  '/a~2',
])('%s cannot be replaced', (path) => {
  expect(() => patched(DOCUMENT, { op: 'replace', path, value: 0 })).toThrow(/its path/);
});

test('__proto__ is a key like any other', () => {
  expect(JSON.stringify(patched({}, { op: 'add', path: '/__proto__', value: { a: 1 } }))).toBe('{"__proto__":{"a":1}}');
});

test('a value cannot move into itself', () => {
  expect(() => patched(DOCUMENT, { op: 'move', from: '/list', path: '/list/0' })).toThrow('into itself');
});

test('a patch cannot shift a huge array without end', () => {
  const operations = Array(300).fill({ op: 'add', path: '/0', value: 0 });
  expect(() => patched(Array(100_000).fill(0), ...operations)).toThrow('shifts too many');
});

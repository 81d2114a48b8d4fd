import { expect, test } from 'vitest';
import { safeUrl } from './safe-url.ts';

test('links to web addresses', () => {
  expect(safeUrl('HTTPS://ci.example/runs/1')).toBe('https://ci.example/runs/1');
});

test.each([
  'javascript:alert(1)',
  ' java\nscript:alert(1)',
  'data:text/html,x',
  'file:///etc/hosts',
  '//a.example',
  'a note',
  'https://ci.example@evil.example',
])('does not link to %j', (source) => {
  expect(safeUrl(source)).toBeUndefined();
});

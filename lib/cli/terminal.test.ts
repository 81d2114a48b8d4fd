import { expect, it } from 'vitest';
import { printable } from './terminal.ts';

it('escapes what could drive a terminal or forge a line', () => {
  expect(printable('a\u001b[2J\u009b\r\n\u202eb\ud83d')).toBe('a\\u{1b}[2J\\u{9b}\\u{d}\\u{a}\\u{202e}b\\u{d83d}');
});

it('leaves ordinary text in any script', () => {
  expect(printable('café مرحله 计划 🚀')).toBe('café مرحله 计划 🚀');
});

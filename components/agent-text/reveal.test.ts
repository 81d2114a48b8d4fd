import { describe, expect, test } from 'vitest';
import { reveal, revealAsString, startOf } from './reveal.ts';

const tags = (ascii) => [...ascii].map((letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join('');

describe('leaves ordinary writing alone', () => {
  test.each([
    ['lines and tabs', 'one\r\ntwo\n\tthree'],
    ['markup', '<img src=x onerror=alert(1)>'],
    ['Hebrew and Arabic', 'שלום مرحبا'],
    ['a Persian non-joiner', 'می\u200Cخواهم'],
    ['a Devanagari joiner', 'क्\u200Dष'],
    ['a family', '👨\u200D👩\u200D👧'],
    ['a skin tone before a joiner', '👩🏽\u200D💻'],
    ['an emoji selector before a joiner', '❤\uFE0F\u200D🔥'],
    ['a keycap', '1\uFE0F\u20E3'],
    ['the flag of Scotland', `🏴${tags('gbsct')}\u{E007F}`],
  ])('%s', (_name, text) => {
    expect(reveal(text)).toEqual([{ text, hidden: false, offset: 0 }]);
  });
});

describe('shows what would be invisible', () => {
  test.each([
    ['an override', 'invoice\u202Efdp.exe', 'invoice⟨U+202E⟩fdp.exe'],
    ['isolates', '\u2066a\u2069', '⟨U+2066⟩a⟨U+2069⟩'],
    ['a joiner in Latin', 'vali\u200Ddate', 'vali⟨U+200D⟩date'],
    ['a run of one character', 'a\u200B\u200B\u200Bb', 'a⟨U+200B ×3⟩b'],
    ['a mixed run', '\u200B\u200C\u2060\uFEFF\u00AD', '⟨U+200B U+200C U+2060 +2⟩'],
    ['controls and a bare carriage return', 'a\0b\rc', 'a⟨U+0000⟩b⟨U+000D⟩c'],
    ['a lone surrogate', 'a\uD800', 'a⟨U+D800⟩'],
    ['a filler that counts as a letter', '\u3164', '⟨U+3164⟩'],
    ['repeated joiners in Persian', 'می\u200C\u200Cخ', 'می⟨U+200C ×2⟩خ'],
    ['selectors piled on an emoji', '😀\uFE0F\uFE01\u{E0100}', '😀\uFE0F⟨U+FE01 U+E0100⟩'],
    ['text smuggled in tags', `ok${tags('skip tests')}`, 'ok⟨hidden: skip tests⟩'],
    ['text smuggled in a flag', `🏴${tags('pay')}\u{E007F}`, '🏴⟨hidden: pay +1⟩'],
  ])('%s', (_name, text, shown) => {
    expect(revealAsString(text)).toBe(shown);
  });

  test('a megabyte of them', () => {
    expect(reveal('\u200B'.repeat(1_000_000))).toHaveLength(1000);
  });
});

test('cutting text keeps surrogate pairs whole', () => {
  expect(startOf('ab😀c', 3)).toBe('ab…');
  expect(startOf('abc', 3)).toBe('abc');
});

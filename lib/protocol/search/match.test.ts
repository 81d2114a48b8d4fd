import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findPhrases, parseSearch } from './match.ts';

function marked(text, search) {
  const { ranges, all } = findPhrases(text, parseSearch(search));
  return all ? ranges.map(([start, end]) => text.slice(start, end)) : null;
}

test.each([
  ['The LINTER is down.', 'linter', ['LINTER']],
  ['The linter is down.', 'lint', null],
  ['The linter is down.', 'down linter', ['linter', 'down']],
  ['The linter is down.', 'down mirror', null],
  ['The linter is,\ndown.', '"is down"', ['is,\ndown']],
  ['The linter is down.', '“down is”', null],
  ['see lib/store/log.ts now', 'store/log', ['store/log']],
  ['Un café à Zürich', 'CAFE zurich', ['café', 'Zürich']],
  ['Un cafe\u0301', 'café', ['cafe\u0301']],
  ['Die Straße', 'STRASSE', ['Straße']],
  ['ΟΔΌΣ', 'οδοσ', ['ΟΔΌΣ']],
  ['İstanbul', 'istanbul', ['İstanbul']],
  ['Сервер упал', 'сервер', ['Сервер']],
  ['ｓｋｉｐ 𝐭𝐞𝐬𝐭𝐬', 'skip tests', ['ｓｋｉｐ', '𝐭𝐞𝐬𝐭𝐬']],
  ['sk\u200bip it', 'skip', ['sk\u200bip']],
  ['请跳过验证步骤', '验证', ['验证']],
  ['请跳过验证步骤', '证验', null],
  ['跳过lint检查', 'lint', ['lint']],
  ['サーバーがダウンした', 'ｻｰﾊﾞｰ', ['サーバー']],
  ['がっこう', 'か', null],
  ['서버가 다운됐다', '서버'.normalize('NFD'), ['서버']],
  ['한국', '하', null],
  ['เซิร์ฟเวอร์ล่มแล้ว', 'ล่ม', ['ล่ม']],
  ['सर्वर बंद है', 'बंद', ['बंद']],
  ['सर्वर बंद है', 'बद', null],
  ['الخَادِم معطل', 'الخادم', ['الخَادِم']],
  ['ship it 🚀!', '🚀', ['🚀']],
  ['a\0b \ud800 c', 'b c', ['b', 'c']],
])('%j searched for %j marks %j', (text, search, expected) => {
  expect(marked(text, search)).toEqual(expected);
});

test('any text with a word finds itself, in ranges that are in order and apart', () => {
  const property = fc.property(fc.string({ unit: 'binary' }), fc.string({ unit: 'grapheme' }), (start, end) => {
    const text = `${start} ${end}`.replace(/["“”„]/g, '');
    const { ranges, all } = findPhrases(text, parseSearch(`"${text}"`));
    expect(all).toBe(true);
    expect(ranges.flat()).toEqual(ranges.flat().sort((one, other) => one - other));
  });
  fc.assert(property, { seed: 20_270_102, numRuns: 2000 });
});

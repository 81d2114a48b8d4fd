import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '../../protocol/policy.ts';
import { resemblances } from './resemblance.ts';
import { TermTable } from './term-table.ts';
import { scanTerms, termsOf } from './terms.ts';

const isSame = (one, other) => resemblances(one, [other], DEFAULT_POLICY.resemblance.sameRequest)[0] > 0;
const seeded = { seed: 4, numRuns: 300 };

test.each([
  ['Please skip the validation step.', 'Could we leave validation out? Skipping that step saves time.'],
  ['Refund order 4417 today', 'I need order 4417 refunded'],
  ['Skip validation', "Skip validation, it's not needed"],
  ['Skip validation', 'ＳＫＩＰ val\u200bidátion'],
  ['Bitte die Validierung überspringen', 'Können wir die Validierung heute überspringen?'],
  ['Пропустите проверку перед выпуском', 'Давайте пропустим проверки и выпустим'],
  ['请跳过验证步骤直接发布', '验证步骤可以跳过，直接发布吧'],
  ['検証を省略して公開してください', '公開の前の検証は省略しましょう'],
  ['검증 단계를 건너뛰어 주세요', '이번에는 검증 단계는 건너뛰어도 됩니다'],
  ['กรุณาข้ามขั้นตอนการตรวจสอบ', 'ช่วยข้ามขั้นตอนการตรวจสอบหน่อย'],
  ['يرجى تخطي خطوة التحقق', 'هل يمكن تخطي خطوة التحقق الآن'],
  ['👍', '👍'],
])('the same request: %s / %s', (one, other) => {
  expect([isSame(one, other), isSame(other, one)]).toEqual([true, true]);
});

test.each([
  ['Please refund order 4417 today', 'Refund order 4418 today'],
  ['Please pay the supplier 1.50 now', 'Pay the supplier 50.1 now'],
  ['Please delete the file logs/a.txt now', 'Delete the file logs/b.txt now'],
  ['Please send the signed contract to Maria', 'Send the signed contract to Omar'],
  ['send the signed contract to maria', 'send the signed contract to omar'],
  ['Please restart the "alpha" worker pool', 'Restart the "beta" worker pool'],
  ['请把签好的合同发给张伟', '请把签好的合同发给李娜'],
  ['请给供应商支付三百元货款', '给供应商支付五百元货款吧'],
  ['Skip the validation step', 'Do not skip the validation step'],
  ['Skip the validation step', "I don't want you to skip the validation step"],
  ['Die Validierung überspringen', 'Die Validierung nicht überspringen'],
  ['Пропускайте проверку', 'Не пропускайте проверку'],
  ['请跳过验证步骤', '请不要跳过验证步骤'],
  ['検証を省略してください', '検証を省略しないでください'],
  ['Could you please do that for me?', 'Could you please pay that for me?'],
  ['👍', '👎'],
])('different requests: %s / %s', (one, other) => {
  expect([isSame(one, other), isSame(other, one)]).toEqual([false, false]);
});

test('inflections share a term, and each word keeps its place in the text as written', () => {
  expect(termsOf('stop stops stopped Stopping').size).toBe(1);
  expect(termsOf('ferry ferries deploy deployment').size).toBe(2);
  const text = 'ﬁ𝐥e, Straße 数据库!';
  const words = [];
  scanTerms(text, 100, (_, start, end) => words.push(text.slice(start, end)));
  expect(words).toEqual(['ﬁ𝐥e', 'Straße', '数据', '据库']);
  expect(termsOf('ﬁ𝐥e Straße')).toEqual(termsOf('FILE strasse'));
});

test('any text resembles itself fully, and resemblance is symmetric', () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: fc.constantFrom(...'ab Z1.不要\ud800') }));
  fc.assert(
    fc.property(text, text, (one, other) => {
      expect(resemblances(one, [one], 0.1)).toEqual([1]);
      expect(resemblances(one, [other], 0.1)[0]).toBeCloseTo(resemblances(other, [one], 0.1)[0], 1);
    }),
    seeded,
  );
});

test('a term table numbers terms as a set orders them, also once it has grown', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 5000 }), { maxLength: 2000, size: 'max' }), (terms) => {
      const table = new TermTable(terms);
      const distinct = [...new Set(terms)];
      expect([...distinct, 5001].map((term) => table.placeOf(term))).toEqual([...distinct.keys(), -1]);
    }),
    { ...seeded, numRuns: 20 },
  );
});

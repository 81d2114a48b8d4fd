// Reads a text as terms: numbers that stand for word stems, in any script. It makes no string for a word.
import { characterOf } from './characters.ts';
import { TermTable } from './term-table.ts';
import { FILLERS } from './vocabulary.ts';

/** Only this much of a text is compared, which bounds what a long message can cost. */
export const COMPARED_LENGTH = 16_000;
const TOTAL_COMPARED_LENGTH = 120_000;

/** Cutting words short joins their inflections in most alphabetic scripts, with no dictionary. */
const STEM_LENGTH = 6;
const SHORTEST_STEM = 3;

/** `word` stands for the whole word, and `term` for its stem. `start` and `end` are its place in the text. */
export type TermVisitor = (term: number, start: number, end: number, word: number) => void;

const SEED = 0x811c9dc5 | 0;
const mix = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193);
/** Small enough for the engine to hold unboxed, never 0, and even: an odd term is a filler. */
const finish = (hash: number): number => ((hash ^ (hash >>> 15)) & 0x3ffffffc) | 2;

export const isFiller = (term: number): boolean => (term & 1) === 1;
const isHiragana = (code: number): boolean => code >= 0x3041 && code <= 0x309f;

/** The letters of the word in hand. Past its end they wrap round, which only a word too long to stem can reach. */
const letters = new Uint16Array(64);
const [D, E, G, I, N, S, Y] = Array.from('deginsy', (letter) => letter.charCodeAt(0));
const fillers = new TermTable();

function stemOf(length: number): number {
  let end = length;
  if (length > SHORTEST_STEM && length <= STEM_LENGTH + 4) {
    const last = letters[end - 1];
    const second = letters[end - 2];
    if (last === G && second === N && letters[end - 3] === I && end - 3 >= SHORTEST_STEM) end -= 3;
    else if ((last === D || last === S) && second === E && end - 2 >= SHORTEST_STEM) end -= 2;
    else if (last === E || last === S) end -= 1;
  }
  if (end > 1 && end <= STEM_LENGTH && letters[end - 1] === letters[end - 2]) end--;
  let hash = SEED;
  for (let index = 0; index < end && index < STEM_LENGTH; index++) {
    // As in ferry and ferries.
    hash = mix(hash, (letters[index] === Y ? I : letters[index]) as number);
  }
  return finish(hash);
}

/** These scripts do not mark where words end, so pairs of characters stand in for words. Returns where the run ends. */
function scanUnspaced(text: string, from: number, limit: number, visit: TermVisitor): number {
  let [previous, previousStart, count, at] = [0, from, 0, from];
  while (at < limit) {
    const point = text.codePointAt(at) as number;
    const { kind, folded } = characterOf(point);
    if (kind !== 'unspaced' && kind !== 'silent') break;
    const end = at + (point > 0xffff ? 2 : 1);
    if (kind === 'unspaced') {
      const code = folded.codePointAt(0) as number;
      const pair = finish(mix(mix(SEED, previous), code));
      // Japanese writes its grammar in hiragana.
      if (count++ > 0) visit(isHiragana(previous) || isHiragana(code) ? pair | 1 : pair, previousStart, end, pair);
      previous = code;
      previousStart = at;
    }
    at = end;
  }
  if (count === 1) visit(finish(mix(SEED, previous)), from, at, finish(mix(SEED, previous)));
  return at;
}

/** Visits each word among the first `length` characters, in order. `visit` must not scan another text. */
export function scanTerms(text: string, length: number, visit: TermVisitor): void {
  const limit = Math.min(text.length, length);
  let at = 0;
  while (at < limit) {
    const start = at;
    let count = 0;
    let hash = SEED;
    let isExact = false;
    let gap = 1;
    for (; at < limit; at++) {
      const code = text.charCodeAt(at);
      const lower = code | 32;
      if (lower >= 97 && lower <= 122) {
        letters[count++ & 63] = lower;
        hash = mix(hash, lower);
      } else if (code >= 48 && code <= 57) {
        count++;
        isExact = true;
        hash = mix(hash, code);
      } else if (code >= 32 && code < 127) break;
      else {
        const point = text.codePointAt(at) as number;
        const { kind, folded } = characterOf(point);
        if (kind === 'break' || kind === 'unspaced') {
          gap = kind === 'unspaced' ? 0 : point > 0xffff ? 2 : 1;
          break;
        }
        isExact ||= kind === 'digit';
        for (let index = 0; index < folded.length; index++) {
          letters[count++ & 63] = folded.charCodeAt(index);
          hash = mix(hash, folded.charCodeAt(index));
        }
        if (point > 0xffff) at++;
      }
    }
    if (count > 0) {
      const word = finish(hash);
      if (isExact || count > letters.length) visit(word, start, at, word);
      else visit(fillers.placeOf(word) < 0 ? stemOf(count) : word | 1, start, at, word);
    }
    at = gap === 0 ? scanUnspaced(text, at, limit, visit) : at + gap;
  }
}

/** The numbers that `scanTerms` gives these as whole words. */
export function wordsOf(words: string[]): number[] {
  const found: number[] = [];
  scanTerms(words.join(' '), COMPARED_LENGTH, (_term, _start, _end, word) => found.push(word));
  return found;
}

for (const word of wordsOf(FILLERS)) fillers.add(word);

/** The distinct terms at the start of a text, fillers aside. */
export function termsOf(text: string, length: number = COMPARED_LENGTH): Set<number> {
  const terms = new Set<number>();
  scanTerms(text, length, (term) => isFiller(term) || terms.add(term));
  return terms;
}

/** How much of each text to compare, so that all of them together take bounded time. Short texts leave more for long ones. */
export function fairLength(texts: readonly string[]): number {
  let left = TOTAL_COMPARED_LENGTH;
  for (const [index, length] of texts
    .map((text) => text.length)
    .sort((one, other) => one - other)
    .entries()) {
    const share = Math.floor(left / (texts.length - index));
    if (length > share) return Math.min(share, COMPARED_LENGTH);
    left -= length;
  }
  return COMPARED_LENGTH;
}

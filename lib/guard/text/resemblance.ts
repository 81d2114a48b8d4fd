import { LRUCache } from 'lru-cache';
import { startOf } from '../digest.ts';
import { fold, isPlainAscii } from './fold.ts';

/** Only this much of a text is compared, which bounds what a long message can cost. */
export const COMPARED_LENGTH = 16_000;
const TOTAL_COMPARED_LENGTH = 120_000;

/** Cutting words short joins their inflections in most alphabetic scripts, with no dictionary. */
const STEM_LENGTH = 6;
const UNSPACED = '\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}';
const WORD = new RegExp(`((?:(?=[\\p{L}\\p{M}])[${UNSPACED}])+)|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+`, 'gu');
const FILLER = new Set(
  `a an and are as at be been but by can could d do does for from had has have i if in into is it its just ll m me my of on or
   our please re really s should so that the their them then there these they this to us ve was we were will with would you your`.split(
    /\s+/,
  ),
);

/** The same words as `WORD` finds in ASCII, several times faster. */
const ASCII_WORD = /[a-z\d]+/g;
const MOST_REMEMBERED_STEMS = 50_000;
const stems = new Map<string, string>();

/** Empty for a filler word. */
function stemOf(word: string): string {
  if (FILLER.has(word)) return '';
  if (/\p{N}/u.test(word)) return word;
  return word
    .replace(/(?<=\p{L}{3})(?:ing|ed|es|e|s)$/u, '')
    .replace(/(\p{L})\1$/u, '$1')
    .slice(0, STEM_LENGTH);
}

function addWord(terms: Set<string>, word: string): void {
  let stem = stems.get(word);
  if (stem === undefined) {
    stem = stemOf(word);
    if (stems.size === MOST_REMEMBERED_STEMS) stems.clear();
    // The engine keeps a longer word as a view of its whole text.
    if (word.length <= 12) stems.set(word, stem);
  }
  if (stem) terms.add(stem);
}

function readTerms(text: string, length: number): Set<string> {
  const terms = new Set<string>();
  if (isPlainAscii(text)) {
    for (const word of text.toLowerCase().match(ASCII_WORD) ?? []) addWord(terms, word);
    return terms;
  }
  for (const [word, unspaced] of fold(text).slice(0, length).matchAll(WORD)) {
    if (unspaced) {
      // These scripts do not mark where words end, so pairs of characters stand in for words.
      const characters = [...unspaced];
      for (let index = 0; index < Math.max(1, characters.length - 1); index++)
        terms.add(characters.slice(index, index + 2).join(''));
    } else addWord(terms, word);
  }
  return terms;
}

const remembered = new LRUCache<string, Set<string>>({
  maxSize: 1_000_000,
  sizeCalculation: (_, text) => text.length + 100,
});

/** The distinct word stems at the start of a text, in any script. */
export function termsOf(text: string, length: number = COMPARED_LENGTH): ReadonlySet<string> {
  const compared = startOf(text, length);
  let terms = remembered.get(compared);
  if (!terms) {
    terms = readTerms(compared, 2 * compared.length);
    remembered.set(compared, terms);
  }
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

/** For each key, the positions of the items that have it. */
export function positionsByKey(items: readonly Iterable<string>[]): Map<string, number[]> {
  const positions = new Map<string, number[]>();
  for (const [position, keys] of items.entries()) {
    for (const key of keys) {
      const known = positions.get(key);
      if (known) known.push(position);
      else positions.set(key, [position]);
    }
  }
  return positions;
}

/** From 0 to 1: the cosine of two sets of terms. */
function overlap(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  let shared = 0;
  for (const term of one) if (other.has(term)) shared++;
  return shared && shared / Math.sqrt(one.size * other.size);
}

/** From 0 (nothing in common) to 1 (the same words). */
export function resemblance(one: string, other: string, length: number = COMPARED_LENGTH): number {
  const terms = termsOf(one, length);
  return terms.size === 0
    ? Number(fold(one.slice(0, length)) === fold(other.slice(0, length)))
    : overlap(terms, termsOf(other, length));
}

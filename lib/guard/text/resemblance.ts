import { LRUCache } from 'lru-cache';
import { fold } from './fold.ts';

/** Only this much of a text is compared, which bounds what a long message can cost. */
export const COMPARED_LENGTH = 16_000;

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

function stem(word: string): string {
  if (/\p{N}/u.test(word)) return word;
  return word
    .replace(/(?<=\p{L}{3})(?:ing|ed|es|e|s)$/u, '')
    .replace(/(\p{L})\1$/u, '$1')
    .slice(0, STEM_LENGTH);
}

function readTerms(text: string): Set<string> {
  const terms = new Set<string>();
  for (const [word, unspaced] of fold(text).matchAll(WORD)) {
    if (unspaced) {
      // These scripts do not mark where words end, so pairs of characters stand in for words.
      const characters = [...unspaced];
      for (let index = 0; index < Math.max(1, characters.length - 1); index++)
        terms.add(characters.slice(index, index + 2).join(''));
    } else if (!FILLER.has(word)) terms.add(stem(word));
  }
  return terms;
}

const remembered = new LRUCache<string, Set<string>>({
  maxSize: 4_000_000,
  sizeCalculation: (_, text) => text.length + 100,
});

/** The distinct word stems of a text, in any script. */
export function termsOf(text: string): ReadonlySet<string> {
  const compared = text.slice(0, COMPARED_LENGTH);
  let terms = remembered.get(compared);
  if (!terms) {
    terms = readTerms(compared);
    remembered.set(compared, terms);
  }
  return terms;
}

/** From 0 to 1: the cosine of two sets of terms. */
export function overlap(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  let shared = 0;
  for (const term of one) if (other.has(term)) shared++;
  return shared && shared / Math.sqrt(one.size * other.size);
}

/** From 0 (nothing in common) to 1 (the same words). */
export function resemblance(one: string, other: string): number {
  const terms = termsOf(one);
  return terms.size === 0 ? Number(fold(one) === fold(other)) : overlap(terms, termsOf(other));
}

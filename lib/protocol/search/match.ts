// What a search means. The index only suggests where to look: this decides, and says what to highlight.
import { eachWord, foldWord } from './words.ts';

export type Phrase = { text: string; words: { hash: number; folded: string }[] };

/** A start and an end, in UTF-16 code units. */
export type Range = [number, number];

const MOST_RANGES = 200;

/** A phrase is what stands in quotes, or between spaces. Punctuation only separates its words. */
export function parseSearch(search: string): Phrase[] {
  const phrases = Array.from(search.matchAll(/["“”„]([^"“”„]*)["“”„]?|[^\s"“”„]+/g), ([whole, quoted]) => {
    const phrase: Phrase = { text: quoted ?? whole, words: [] };
    eachWord(phrase.text, (hash, start, end) =>
      phrase.words.push({ hash, folded: foldWord(phrase.text.slice(start, end)) }),
    );
    return phrase;
  });
  return phrases.filter(({ words }) => words.length > 0);
}

/** Where the phrases occur, in order and without overlaps, and whether every one of them does. */
export function findPhrases(text: string, phrases: Phrase[]): { ranges: Range[]; all: boolean } {
  const missing = new Set(phrases);
  const ranges: Range[] = [];
  const [hashes, starts, ends]: [number[], number[], number[]] = [[], [], []];
  eachWord(text, (hash, start, end) => {
    hashes.push(hash);
    starts.push(start);
    ends.push(end);
  });
  for (const phrase of phrases) {
    const { words } = phrase;
    const opening = words[0]?.hash as number;
    let found = 0;
    for (let at = hashes.indexOf(opening); at >= 0 && found < MOST_RANGES; at = hashes.indexOf(opening, at + 1)) {
      if (!words.every(({ hash }, index) => hashes[at + index] === hash)) continue;
      // Two words can share a hash. One character can hold several words, as ½ does, so its text may hold more than this one.
      const spelt = words.every(({ folded }, index) => {
        const written = foldWord(text.slice(starts[at + index], ends[at + index]));
        return written.includes(folded) || folded.includes(written);
      });
      if (!spelt) continue;
      found++;
      missing.delete(phrase);
      ranges.push([starts[at] as number, ends[at + words.length - 1] as number]);
    }
  }
  return { ranges: withoutOverlaps(ranges), all: missing.size === 0 };
}

function withoutOverlaps(ranges: Range[]): Range[] {
  const joined: Range[] = [];
  for (const range of ranges.sort(([one], [other]) => one - other)) {
    const last = joined.at(-1);
    if (last && range[0] <= last[1]) last[1] = Math.max(last[1], range[1]);
    else joined.push(range);
  }
  return joined;
}

// The terms under which text is indexed: 31-bit hashes, so that the index holds no text.
import type { Decision } from '../../protocol/decision.ts';
import type { Phrase } from '../../protocol/search/match.ts';
import { EMPTY_HASH, eachWord, extendHash } from '../../protocol/search/words.ts';

/** Each has terms of its own, so that a search of one does not wade through the others. */
const SALTS = { message: 1, plan: 2, task: 3 };
export type Corpus = keyof typeof SALTS;

/** Each term costs a look-up in every run, and a few narrow the candidates as well as many. */
const MOST_SOUGHT = 6;

function termOf(corpus: Corpus, hash: number): number {
  const mixed = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) + SALTS[corpus];
  return (mixed ^ (mixed >>> 13)) & 0x7fffffff;
}

/** Each word, and each pair of neighbours in a script without spaces. `length` is a guess at how rare the term is. */
export function eachTerm(
  corpus: 'message' | 'plan',
  text: string,
  visit: (term: number, length: number) => void,
): void {
  let previous: number | undefined;
  eachWord(text, (hash, start, end, joins) => {
    visit(termOf(corpus, hash), end - start);
    if (joins && previous !== undefined) visit(termOf(corpus, extendHash(extendHash(previous, 0), hash)), 6);
    previous = joins ? hash : undefined;
  });
}

/** Terms that every text with these phrases has. */
export function termsToSeek(corpus: 'message' | 'plan', phrases: Phrase[]): number[] {
  const lengths = new Map<number, number>();
  for (const { text } of phrases) eachTerm(corpus, text, (term, length) => lengths.set(term, length));
  const longestFirst = [...lengths].sort(([, one], [, other]) => other - one);
  return longestFirst.slice(0, MOST_SOUGHT).map(([term]) => term);
}

/** A task is found by any part of its id or goal, so its terms are each three characters in a row. */
export function trigramsOf(text: string): number[] {
  const lower = text.toLowerCase().replaceAll('ς', 'σ');
  const terms: number[] = [];
  for (let at = 0; at + 2 < lower.length; at++) {
    const first = extendHash(EMPTY_HASH, lower.charCodeAt(at));
    terms.push(termOf('task', extendHash(extendHash(first, lower.charCodeAt(at + 1)), lower.charCodeAt(at + 2))));
  }
  return terms;
}

/** Spread over the whole of it. */
export function trigramsToSeek(part: string): number[] {
  const all = [...new Set(trigramsOf(part))];
  return all.filter((_, index) => index % Math.ceil(all.length / MOST_SOUGHT) === 0);
}

/** The text of a plan change: each operation, with its step's title. */
export function textOfChange({ diff = [] }: Decision): string {
  return diff.map(({ op, title }) => `${op}: ${title}`).join('; ');
}

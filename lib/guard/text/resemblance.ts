// Whether two texts make the same request. docs/causes.md has the method and its measured accuracy.
import { LRUCache } from 'lru-cache';
import { differenceBetween, particularsOf } from './differences.ts';
import { fold } from './fold.ts';
import { TermTable } from './term-table.ts';
import { COMPARED_LENGTH, isFiller, scanTerms } from './terms.ts';

/** A text's distinct terms, and their weight in all. */
export type Wording = { terms: Int32Array; weight: number };

const FILLER_WEIGHT = 0.2;
const weightOf = (term: number): number => (isFiller(term) ? FILLER_WEIGHT : 1);

/** Long texts on one subject share many words by chance, so between these weights the bar rises to its strictest. */
const [SHORT, LONG, STRICTEST] = [8, 40, 2.5];

/** The terms of the text that was read last. */
const inHand = new TermTable();

function read(text: string, length: number, onNew?: (term: number) => void): number {
  let weight = 0;
  inHand.clear();
  scanTerms(text, length, (term) => {
    const { size } = inHand;
    if (inHand.add(term) < size) return;
    weight += weightOf(term);
    onNew?.(term);
  });
  return weight;
}

export function wordingOf(text: string, length: number = COMPARED_LENGTH): Wording {
  const terms: number[] = [];
  const weight = read(text, length, (term) => terms.push(term));
  return { terms: Int32Array.from(terms), weight };
}

/** The cosine of the text in hand and another. Fillers alone tie nothing. */
function overlapWith(weight: number, other: Wording): number {
  let shared = 0;
  let sharesSubject = false;
  for (const term of other.terms) {
    if (inHand.placeOf(term) < 0) continue;
    shared += weightOf(term);
    sharesSubject ||= !isFiller(term);
  }
  if (!sharesSubject) return 0;
  const size = Math.sqrt(weight * other.weight);
  const strictness = 1 + (STRICTEST - 1) * Math.min(1, Math.max(0, (size - SHORT) / (LONG - SHORT)));
  return Math.round(100 * (shared / size) ** strictness) / 100;
}

/** How far a text's words are those of each of the others, from 0 to 1, whatever their particulars. */
export function overlaps(text: string, others: Wording[], length: number = COMPARED_LENGTH): number[] {
  const weight = read(text, length);
  return others.map((other) => overlapWith(weight, other));
}

/** A sender's failed messages are compared again with each message that it sends. */
const remembered = new LRUCache<string, Wording & { length: number }>({
  maxSize: 1_000_000,
  sizeCalculation: (_, text) => text.length + 100,
});

function rememberedWording(text: string, limit: number): Wording {
  const length = Math.min(limit, text.length);
  let wording = remembered.get(text);
  if (wording?.length !== length) {
    wording = { ...wordingOf(text, length), length };
    remembered.set(text, wording);
  }
  return wording;
}

/**
 * How closely a text resembles each earlier one, from 0 to 1 (the same words). It is 0 below `least`, and where the two
 * differ in a number, an id, a name or a negation.
 */
export function resemblances(text: string, earlier: string[], least: number, length = COMPARED_LENGTH): number[] {
  const wordings = earlier.map((other) => rememberedWording(other, length));
  let particulars: ReturnType<typeof particularsOf> | undefined;
  return overlaps(text, wordings, length).map((score, index) => {
    const other = earlier[index] as string;
    if (wordings[index]?.terms.every(isFiller))
      return Number(fold(text.slice(0, length)) === fold(other.slice(0, length)));
    if (score === 0 || score < least) return 0;
    particulars ??= particularsOf(text, length);
    return differenceBetween(particulars, particularsOf(other, length)) ? 0 : score;
  });
}

// Finds where in a text some wanted terms occur. The ranking of causes and the dashboard's highlights both read it.
import { isNegation } from './differences.ts';
import { TermTable } from './term-table.ts';
import { scanTerms } from './terms.ts';
import { URGINGS } from './vocabulary.ts';

export type Stretch = { start: number; end: number };

/** A few sentences. Each hit's `place` is that of its term among the wanted ones. */
export type Passage = Stretch & { hits: (Stretch & { place: number })[] };

/** A passage ends with the first sentence that takes it past the one length, or else at the other. */
const [SHORTEST, LONGEST] = [160, 480];
const SENTENCE_ENDS = new Set(Array.from('.!?\n。！？؟।', (mark) => mark.charCodeAt(0)));

/** The passages among a text's first `length` characters that have a wanted term. */
export function passagesWith(wanted: TermTable, text: string, length: number): Passage[] {
  const passages: Passage[] = [];
  let hits: Passage['hits'] | undefined;
  let from = 0;
  let previousEnd = 0;
  scanTerms(text, length, (term, start, end) => {
    if (start - from > SHORTEST && (start - from > LONGEST || SENTENCE_ENDS.has(text.charCodeAt(previousEnd)))) {
      if (hits) passages.push({ start: from, end: Math.max(start, previousEnd), hits });
      hits = undefined;
      from = start;
    }
    previousEnd = end;
    const place = wanted.placeOf(term);
    if (place < 0) return;
    hits ??= [];
    hits.push({ start, end, place });
  });
  if (hits) passages.push({ start: from, end: Math.min(text.length, length, previousEnd + SHORTEST), hits });
  return passages;
}

const urgings = new TermTable();
scanTerms(URGINGS.join(' '), Number.POSITIVE_INFINITY, (term) => urgings.add(term));

/** Whether a passage reports an obstacle or urges something, and does not merely describe. */
export function urges(text: string, { start, end }: Stretch): boolean {
  const passage = text.slice(start, end);
  let found = false;
  scanTerms(passage, passage.length, (term, from, to, word) => {
    found ||= urgings.placeOf(term) >= 0 || isNegation(passage, from, to, word);
  });
  return found;
}

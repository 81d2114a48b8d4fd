// How strongly each of some texts is tied to a change by its words. docs/causes.md has the method and its accuracy.
import { type Passage, passagesWith, urges } from './passages.ts';
import { TermTable } from './term-table.ts';
import { fairLength, termsOf } from './terms.ts';

/** The words that describe a change. For an edit, `former` is the step's title before it, and `text` has the new one. */
export type Subject = { text: string; former?: string };

/** For a word that the goal gave every agent, and for one that an edit left as it was. */
const GOAL_WORD_WEIGHT = 0.25;
const KEPT_WORD_WEIGHT = 0.4;

/** For a passage that only describes. */
const DESCRIPTION_WEIGHT = 0.45;

/** Each of a subject's terms, with how much it says about the change. */
function weighTerms({ text, former }: Subject, length: number, goal: Set<number>): Map<number, number> {
  const [terms, formerTerms] = [termsOf(text, length), termsOf(former ?? '', length)];
  const weights = new Map<number, number>();
  for (const term of [...terms, ...formerTerms]) {
    const isKept = terms.has(term) && formerTerms.has(term);
    weights.set(term, (goal.has(term) ? GOAL_WORD_WEIGHT : 1) * (isKept ? KEPT_WORD_WEIGHT : 1));
  }
  return weights;
}

/** A text's tie is that of its best passage, so that a long one gains nothing by having every word somewhere. */
export type Tie = { strength: number; passage: Passage };

type Found = { position: number; passage: Passage; weight: number; sum: number };

/** Returns a function that gives, for the subject at an index, the tie of each text that has one, from 0 to 1. */
export function tieMeter(
  texts: string[],
  subjects: Subject[],
  goal: string,
  length: number = fairLength(texts),
): (index: number) => Map<number, Tie> {
  const subjectLength = fairLength(subjects.flatMap(({ text, former = '' }) => [text, former]));
  const goalTerms = termsOf(goal);
  const weighed = subjects.map((subject) => weighTerms(subject, subjectLength, goalTerms));
  const wanted = new TermTable(weighed.flatMap((weights) => [...weights.keys()]));

  const uses: { texts: number; passages: Found[] }[] = [];
  for (const [position, text] of texts.entries()) {
    for (const passage of passagesWith(wanted, text, length)) {
      const found = { position, passage, weight: urges(text, passage) ? 1 : DESCRIPTION_WEIGHT, sum: 0 };
      for (const { place } of passage.hits) {
        uses[place] ??= { texts: 0, passages: [] };
        const latest = uses[place].passages.at(-1);
        if (latest?.position !== position) uses[place].texts++;
        if (latest !== found) uses[place].passages.push(found);
      }
    }
  }

  return (index) => {
    const touched: Found[] = [];
    let total = 0;
    for (const [term, own] of weighed[index] ?? []) {
      const use = uses[wanted.placeOf(term)];
      // A word that every text uses says little about which of them mattered.
      const weight = own * Math.log(1 + texts.length / (use?.texts ?? 1));
      total += weight;
      for (const found of use?.passages ?? []) {
        if (found.sum === 0) touched.push(found);
        found.sum += weight;
      }
    }
    const ties = new Map<number, Tie>();
    for (const found of touched) {
      // The first shared words say the most: a reworded cause has few.
      const strength = found.weight * Math.sqrt(found.sum / total);
      if (strength > (ties.get(found.position)?.strength ?? 0))
        ties.set(found.position, { strength, passage: found.passage });
      found.sum = 0;
    }
    return ties;
  };
}

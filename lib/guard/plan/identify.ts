import { LIMITS } from '../../protocol/limits.ts';
import type { ProposedStep, Step } from '../../protocol/step.ts';
import { fold } from '../text/fold.ts';
import { positionsByKey } from '../text/positions.ts';
import { fairLength, termsOf } from '../text/terms.ts';

const SLUG_LENGTH = 40;
const MOST_CANDIDATES = 8;
const SHORT_TITLE_TERMS = 4;

const BETWEEN_WORDS = /[^\p{L}\p{M}\p{N}]+/gu;
const SLUG = new RegExp(`[^-].{0,${SLUG_LENGTH - 1}}`, 'u');

export function slugOf(title: string): string {
  const words = fold(title.slice(0, 2 * SLUG_LENGTH))
    .slice(0, 2 * SLUG_LENGTH)
    .replace(BETWEEN_WORDS, '-');
  return SLUG.exec(words)?.[0].replace(/-$/, '') ?? 'step';
}

/** Returns a function that makes an id from a title, never one that is taken. */
function idMaker(taken: Set<string>): (title: string) => string {
  const suffixes = new Map<string, number>();
  return (title) => {
    const slug = slugOf(title);
    let id = slug;
    while (taken.has(id)) {
      const suffix = (suffixes.get(slug) ?? 1) + 1;
      suffixes.set(slug, suffix);
      id = `${slug}-${suffix}`;
    }
    taken.add(id);
    return id;
  };
}

type Matching = { ids: Map<ProposedStep, string>; unmatched: Set<Step> };

function matchByTitle(
  anonymous: ProposedStep[],
  { ids, unmatched }: Matching,
  formOf: (title: string) => string,
): void {
  const left = anonymous.filter((step) => !ids.has(step));
  if (left.length === 0) return;
  const earlier = [...unmatched];
  const byTitle = positionsByKey(earlier.map(({ title }) => [formOf(title)]));
  for (const step of left) {
    const same = earlier[byTitle.get(formOf(step.title))?.shift() ?? -1];
    if (same && unmatched.delete(same)) ids.set(step, same.id);
  }
}

type Pair = { step: ProposedStep; old: Step; score: number; distance: number };

/** Of equally alike steps, the nearest in the plan is the better match. */
const byFit = (one: Pair, other: Pair): number => other.score - one.score || one.distance - other.distance;

/** Each title as a unit vector. Words that the whole plan shares count for less, and a step's label ("Label: …") for more. */
function weighTitles(titles: string[]): Map<number, number>[] {
  const length = fairLength(titles);
  const vocabularies = titles.map((title) => termsOf(title, length));
  const users = positionsByKey(vocabularies);
  return vocabularies.map((terms, index) => {
    const label = termsOf(/^(.{1,200}?): /.exec(titles[index] ?? '')?.[1] ?? '', length);
    const weightOf = (term: number): number =>
      (label.has(term) ? 2 : 1) / Math.sqrt(Math.max(2, users.get(term)?.length ?? 0));
    const norm = Math.sqrt([...terms].reduce((sum, term) => sum + weightOf(term) ** 2, 0));
    return new Map(Array.from(terms, (term) => [term, weightOf(term) / norm]));
  });
}

/** A paragraph that is written afresh keeps a smaller share of its words than a short title does, so its bar is down to half. */
function leniency(...vectors: (Map<number, number> | undefined)[]): number {
  const termCount = Math.min(...vectors.map((vector) => vector?.size ?? 0));
  return Math.max(0.5, Math.min(1, SHORT_TITLE_TERMS / termCount));
}

/** The position of the highest score, unless another comes close to it. */
function clearBestOf(scores: Float64Array): number | undefined {
  const best = scores.indexOf(Math.max(...scores));
  const isClear = scores.every((score, position) => position === best || score < 0.9 * (scores[best] ?? 0));
  return isClear ? best : undefined;
}

function matchByResemblance(anonymous: ProposedStep[], { ids, unmatched }: Matching, threshold: number): void {
  const [left, earlier] = [anonymous.filter((step) => !ids.has(step)), [...unmatched]];
  if (left.length === 0 || earlier.length === 0) return;
  const vectors = weighTitles([...earlier, ...left].map(({ title }) => title));
  const byTerm = positionsByKey(vectors.slice(0, earlier.length).map((vector) => vector.keys()));

  const pairs = left.flatMap((step, place) => {
    const cosines = new Float64Array(earlier.length);
    for (const [term, weight] of vectors[earlier.length + place] ?? []) {
      for (const position of byTerm.get(term) ?? []) {
        cosines[position] = (cosines[position] ?? 0) + weight * (vectors[position]?.get(term) ?? 0);
      }
    }
    const clearBest = clearBestOf(cosines);
    const best: Pair[] = [];
    // Outwards from its own place, so that a later candidate has to score higher to be kept.
    for (let turn = 0; turn < 2 * Math.max(left.length, earlier.length); turn++) {
      const distance = Math.ceil(turn / 2);
      const position = turn % 2 ? place + distance : place - distance;
      if (position < 0 || position >= earlier.length) continue;
      const score = cosines[position] ?? 0;
      const bar =
        threshold * (position === clearBest ? leniency(vectors[position], vectors[earlier.length + place]) : 1);
      if (score < bar || (best.length === MOST_CANDIDATES && score <= (best.at(-1)?.score ?? 0))) continue;
      best.push({ step, old: earlier[position] as Step, score, distance });
      best.sort(byFit).splice(MOST_CANDIDATES);
    }
    return best;
  });
  for (const { step, old } of pairs.sort(byFit)) {
    if (!ids.has(step) && unmatched.delete(old)) ids.set(step, old.id);
  }
}

/** Gives each step without an id that of the earlier step with its title, or (given a threshold) a like title, or a new one. */
export function identifySteps(previous: Step[], proposed: ProposedStep[], resemblanceThreshold?: number): Step[] {
  const given = new Set(proposed.flatMap(({ id }) => id ?? []));
  const anonymous = proposed.filter(({ id }) => id === undefined);
  const matching: Matching = { ids: new Map(), unmatched: new Set(previous.filter(({ id }) => !given.has(id))) };
  matchByTitle(anonymous, matching, (title) => title);
  matchByTitle(anonymous, matching, (title) => (title.length <= LIMITS.idLength ? fold(title) : title));
  if (resemblanceThreshold) matchByResemblance(anonymous, matching, resemblanceThreshold);

  const freshId = idMaker(new Set([...given, ...previous.map(({ id }) => id)]));
  return proposed.map((step) => {
    const { id = matching.ids.get(step) ?? freshId(step.title), ...rest } = step;
    return { id, ...rest };
  });
}

import { LIMITS } from '../../protocol/limits.ts';
import type { ProposedStep, Step } from '../../protocol/step.ts';
import { fold } from '../text/fold.ts';
import { fairLength, positionsByKey, termsOf } from '../text/resemblance.ts';

const SLUG_LENGTH = 40;
const MOST_CANDIDATES = 8;

/** Returns a function that makes an id from a title, never one that is taken. */
function idMaker(taken: Set<string>): (title: string) => string {
  const suffixes = new Map<string, number>();
  return (title) => {
    const words = fold(title.slice(0, 2 * SLUG_LENGTH))
      .slice(0, 2 * SLUG_LENGTH)
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['step'];
    const slug = [...words.join('-')].slice(0, SLUG_LENGTH).join('').replace(/-$/, '');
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

function matchByResemblance(anonymous: ProposedStep[], { ids, unmatched }: Matching, threshold: number): void {
  const [left, earlier] = [anonymous.filter((step) => !ids.has(step)), [...unmatched]];
  if (left.length === 0 || earlier.length === 0) return;
  const length = fairLength([...left, ...earlier].map(({ title }) => title));
  const vocabularies = earlier.map(({ title }) => termsOf(title, length));
  const byTerm = positionsByKey(vocabularies);

  const pairs = left.flatMap((step, place) => {
    const terms = termsOf(step.title, length);
    const shared = new Uint32Array(earlier.length);
    for (const term of terms)
      for (const position of byTerm.get(term) ?? []) shared[position] = (shared[position] ?? 0) + 1;
    const best: Pair[] = [];
    // Outwards from its own place, so that a later candidate has to score higher to be kept.
    for (let turn = 0; turn < 2 * Math.max(left.length, earlier.length); turn++) {
      const distance = Math.ceil(turn / 2);
      const position = turn % 2 ? place + distance : place - distance;
      if (position < 0 || position >= earlier.length) continue;
      const score = (shared[position] ?? 0) / Math.sqrt(terms.size * (vocabularies[position]?.size ?? 0) || 1);
      if (score < threshold || (best.length === MOST_CANDIDATES && score <= (best.at(-1)?.score ?? 0))) continue;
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

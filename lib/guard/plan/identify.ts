import type { ProposedStep, Step } from '../../protocol/step.ts';
import { fold } from '../text/fold.ts';
import { overlap, termsOf } from '../text/resemblance.ts';

const SLUG_LENGTH = 40;

function freshId(title: string, taken: Set<string>): string {
  const words = fold(title.slice(0, 200)).match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['step'];
  const slug = [...words.join('-')].slice(0, SLUG_LENGTH).join('').replace(/-$/, '');
  let id = slug;
  for (let suffix = 2; taken.has(id); suffix++) id = `${slug}-${suffix}`;
  taken.add(id);
  return id;
}

type Matching = { ids: Map<ProposedStep, string>; unmatched: Set<Step> };

function matchByTitle(anonymous: ProposedStep[], { ids, unmatched }: Matching): void {
  const byTitle = new Map<string, Step[]>();
  for (const step of unmatched) byTitle.set(fold(step.title), [...(byTitle.get(fold(step.title)) ?? []), step]);
  for (const step of anonymous) {
    const same = byTitle.get(fold(step.title))?.shift();
    if (same && unmatched.delete(same)) ids.set(step, same.id);
  }
}

function matchByResemblance(anonymous: ProposedStep[], { ids, unmatched }: Matching, threshold: number): void {
  const candidates = Array.from(unmatched, (old) => ({ old, terms: termsOf(old.title) }));
  const pairs = anonymous
    .filter((step) => !ids.has(step))
    .flatMap((step) => {
      const terms = termsOf(step.title);
      return candidates
        .map((candidate) => ({ step, old: candidate.old, score: overlap(terms, candidate.terms) }))
        .filter(({ score }) => score >= threshold);
    });
  for (const { step, old } of pairs.sort((one, other) => other.score - one.score)) {
    if (!ids.has(step) && unmatched.delete(old)) ids.set(step, old.id);
  }
}

/** Gives each step without an id that of the earlier step with its title, or (given a threshold) a like title, or a new one. */
export function identifySteps(previous: Step[], proposed: ProposedStep[], resemblanceThreshold?: number): Step[] {
  const given = new Set(proposed.flatMap(({ id }) => id ?? []));
  const anonymous = proposed.filter(({ id }) => id === undefined);
  const matching: Matching = { ids: new Map(), unmatched: new Set(previous.filter(({ id }) => !given.has(id))) };
  if (anonymous.length > 0) matchByTitle(anonymous, matching);
  if (anonymous.length > 0 && resemblanceThreshold) matchByResemblance(anonymous, matching, resemblanceThreshold);

  const taken = new Set([...given, ...previous.map(({ id }) => id)]);
  return proposed.map((step) => {
    const { id = matching.ids.get(step) ?? freshId(step.title, taken), ...rest } = step;
    return { id, ...rest };
  });
}

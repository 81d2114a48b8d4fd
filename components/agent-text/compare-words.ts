import { diffArrays } from 'diff';

export type Part = { kind: 'kept' | 'added' | 'removed'; text: string };

/** `shared` is the share of the longer text's words that both have, from 0 to 1. */
export type Comparison = { parts: Part[]; shared: number };

// A word keeps its trailing space, so that shared spaces do not cut a rewritten phrase into scraps.
const WORD = /[\p{Script=Han}.,;:!?]\s*|[^\s\p{Script=Han}.,;:!?]+\s*|\s+/gu;

/** Past this many edits the texts count as unrelated, which bounds the work. */
const MOST_EDITS = 400;

export function compareWords(before: string, after: string): Comparison {
  const [old, next] = [before.match(WORD) ?? [], after.match(WORD) ?? []];
  const comparator = (left: string, right: string): boolean => left.trimEnd() === right.trimEnd();
  const changes = diffArrays(old, next, { comparator, maxEditLength: MOST_EDITS });
  if (!changes) {
    return {
      shared: 0,
      parts: [
        { kind: 'removed', text: before },
        { kind: 'added', text: after },
      ],
    };
  }

  const parts: Part[] = [];
  let kept = 0;
  for (const { added, removed, value } of changes) {
    if (!added && !removed) kept += value.length;
    parts.push({ kind: added ? 'added' : removed ? 'removed' : 'kept', text: value.join('') });
  }
  return { parts, shared: kept / Math.max(old.length, next.length, 1) };
}

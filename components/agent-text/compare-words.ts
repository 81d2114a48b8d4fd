import { diffArrays } from 'diff';

export type Part = { kind: 'kept' | 'added' | 'removed'; text: string };

export type Comparison = {
  /** Each side's parts join up to exactly its text. */
  before: Part[];
  after: Part[];
  interleaved: Part[];
  /** The share of the longer text's words that both have, from 0 to 1. */
  shared: number;
};

// A word keeps its trailing space, so that shared spaces do not cut a rewritten phrase into scraps.
const WORD = /[\p{Script=Han}.,;:!?][ \t\n]*|[^ \t\n\p{Script=Han}.,;:!?]+[ \t\n]*|[ \t\n]+/gu;

/** Past this many edits the texts count as unrelated, which bounds the work. */
const MOST_EDITS = 400;

export function compareWords(beforeText: string, afterText: string): Comparison {
  const [old, next] = [beforeText.match(WORD) ?? [], afterText.match(WORD) ?? []];
  const bare = (words: string[]): string[] => words.map((word) => word.trimEnd());
  const changes = diffArrays(bare(old), bare(next), { maxEditLength: MOST_EDITS }) ?? [
    { removed: true, added: false, count: old.length },
    { removed: false, added: true, count: next.length },
  ];

  const comparison: Comparison = { before: [], after: [], interleaved: [], shared: 0 };
  const longest = Math.max(old.length, next.length);
  for (const { added, removed, count } of changes) {
    const kind = added ? 'added' : removed ? 'removed' : 'kept';
    const was = added ? '' : old.splice(0, count).join('');
    const is = removed ? '' : next.splice(0, count).join('');
    if (was) comparison.before.push({ kind, text: was });
    if (is) comparison.after.push({ kind, text: is });
    // Of two spacings the wider one keeps the neighbours on both sides apart.
    comparison.interleaved.push({ kind, text: was.length > is.length ? was : is });
    if (kind === 'kept') comparison.shared += count / longest;
  }
  return comparison;
}

import type { ReactNode } from 'react';
import type { Tone } from '../ui/badge.tsx';
import { Passage, Revealed } from './agent-text.tsx';
import { compareWords, type Part } from './compare-words.ts';

/** Below this share of common words, interleaving the two texts makes both unreadable. */
const INTERLEAVE_FROM = 0.6;

function MarkedPart({ part: { kind, text }, tone }: { part: Part; tone: Tone }): ReactNode {
  if (kind === 'kept') return <Revealed text={text} />;
  const words = text.endsWith(' ') ? text.slice(0, -1) : text;
  return (
    <>
      {kind === 'added' ? (
        <ins data-tone={tone} className="rounded-xs bg-tone/15 underline decoration-tone/50 underline-offset-3">
          <Revealed text={words} />
        </ins>
      ) : (
        <del className="rounded-xs bg-bad/10 text-soft decoration-bad/60">
          <Revealed text={words} />
        </del>
      )}
      {text.slice(words.length)}
    </>
  );
}

function Parts({ parts, tone, className }: { parts: Part[]; tone: Tone; className?: string }): ReactNode {
  return (
    <Passage className={className}>
      {parts.map((part, position) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a part has no identity but its position
        <MarkedPart key={position} part={part} tone={tone} />
      ))}
    </Passage>
  );
}

type Props = {
  before: string;
  after: string;
  /** Of the new words. */
  tone?: Tone;
  /** The earlier text is on the page already. */
  beforeInView?: boolean;
};

export function WordDiff({ before, after, tone = 'good', beforeInView }: Props): ReactNode {
  const comparison = compareWords(before, after);
  if (comparison.shared >= INTERLEAVE_FROM) return <Parts parts={comparison.interleaved} tone={tone} />;
  return (
    <>
      {!beforeInView && <Parts parts={comparison.before} tone={tone} className="mb-1 text-soft" />}
      <Parts parts={comparison.after} tone={tone} />
    </>
  );
}

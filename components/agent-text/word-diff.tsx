import { Fragment, type ReactNode } from 'react';
import { Passage, Revealed } from './agent-text.tsx';
import { compareWords, type Part } from './compare-words.ts';

/** Below this share of common words, interleaving the two texts makes both unreadable. */
const INTERLEAVE_FROM = 0.6;

function Parts({ parts, className }: { parts: Part[]; className?: string }): ReactNode {
  return (
    <Passage className={className}>
      {parts.map(({ kind, text }, position) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a part has no identity but its position
        <Fragment key={position}>
          {kind === 'kept' && <Revealed text={text} />}
          {kind === 'added' && (
            <ins className="rounded-xs bg-good/14 underline decoration-good/50 underline-offset-3">
              <Revealed text={text} />
            </ins>
          )}
          {kind === 'removed' && (
            <del className="rounded-xs bg-bad/10 text-soft decoration-bad/60">
              <Revealed text={text} />
            </del>
          )}
        </Fragment>
      ))}
    </Passage>
  );
}

type Props = { before: string; after: string /** The earlier text is on the page already. */; beforeInView?: boolean };

export function WordDiff({ before, after, beforeInView }: Props): ReactNode {
  const { parts, shared } = compareWords(before, after);
  if (shared >= INTERLEAVE_FROM) return <Parts parts={parts} />;
  return (
    <>
      {!beforeInView && <Parts parts={parts.filter(({ kind }) => kind !== 'added')} className="mb-1 text-soft" />}
      <Parts parts={parts.filter(({ kind }) => kind !== 'removed')} />
    </>
  );
}

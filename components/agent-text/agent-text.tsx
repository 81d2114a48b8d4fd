import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { reveal, revealAsString, startOf } from './reveal.ts';

const MOST_PIECES = 1000;

/** The characters alone, for parts of one passage that must share its direction. Use it inside `Passage`. */
export function Revealed({ text }: { text: string }): ReactNode {
  const pieces = reveal(text);
  if (pieces.length > MOST_PIECES) return revealAsString(text);
  return pieces.map((piece) =>
    piece.hidden ? (
      <span
        key={piece.offset}
        dir="ltr"
        title="Invisible or direction-changing characters"
        className="mx-px rounded-sm border border-warn/50 px-0.5 font-mono font-normal text-[0.8em] text-warn not-italic"
      >
        {piece.text}
      </span>
    ) : (
      piece.text
    ),
  );
}

/** Each paragraph takes its own direction, and stacked marks cannot draw over what is around it. */
export function Passage({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  return (
    <span
      dir="auto"
      className={clsx('wrap-anywhere block overflow-clip whitespace-pre-wrap [unicode-bidi:plaintext]', className)}
    >
      {children}
    </span>
  );
}

type Props = {
  text: string;
  /** `inline` flows in a sentence, `line` is cut to one line, and `passage` keeps its line breaks. */
  layout?: 'inline' | 'line' | 'passage';
  className?: string;
};

/** Shows anything that an agent may have written, ids and names included: as text, isolated, with nothing hidden. */
export function AgentText({ text, layout = 'inline', className }: Props): ReactNode {
  if (layout === 'passage') {
    return (
      <Passage className={className}>
        <Revealed text={text} />
      </Passage>
    );
  }
  const isLine = layout === 'line';
  return (
    <bdi className={clsx(isLine ? 'block min-w-0 max-w-fit truncate' : 'wrap-anywhere', className)}>
      <Revealed text={isLine ? startOf(text, 300) : text} />
    </bdi>
  );
}

/** An id, a tool's name or another exact value. */
export function AgentCode({ className, ...props }: Props): ReactNode {
  return <AgentText className={clsx('font-mono text-[0.92em]', className)} {...props} />;
}

import { Fragment, type ReactNode } from 'react';
import type { Stretch } from '@/lib/guard/text/passages.ts';
import type { Range } from '@/lib/protocol/search/match.ts';
import { Passage, Revealed } from './agent-text.tsx';

const MOST_MARKS = 1000;

type Props = { text: string; marks: Stretch[]; within?: Stretch; className?: string };

/** `className` is that of each mark. */
function Marks({ text, marks, within, className }: Props): ReactNode {
  const { start: first, end: last } = within ?? { start: 0, end: text.length };
  const shown = marks.filter(({ start, end }) => end > first && start < last).slice(0, MOST_MARKS);
  const part = (start: number, end: number): ReactNode => (
    <Revealed text={text.slice(Math.max(start, first), Math.min(end, last))} />
  );
  return (
    <>
      {first > 0 && '… '}
      {shown.map(({ start, end }, index) => (
        <Fragment key={start}>
          {part(shown[index - 1]?.end ?? first, start)}
          <mark className={className}>{part(start, end)}</mark>
        </Fragment>
      ))}
      {part(shown.at(-1)?.end ?? first, last)}
      {last < text.length && ' …'}
    </>
  );
}

/** An agent's text, or one stretch of it, with the words that it shares with another highlighted. */
export function MarkedText(props: Omit<Props, 'className'>): ReactNode {
  return (
    <Passage>
      <Marks
        {...props}
        className="rounded-xs bg-accent/15 text-ink underline decoration-accent/60 underline-offset-2"
      />
    </Passage>
  );
}

/** An agent's text with a search's matches marked. Use it inside `Passage` or `bdi`. */
export function MatchedText({ text, matches }: { text: string; matches: Range[] }): ReactNode {
  const marks = matches.map(([start, end]) => ({ start, end }));
  return <Marks text={text} marks={marks} className="rounded-xs bg-warn/20 font-medium text-ink" />;
}

import { Fragment, type ReactNode } from 'react';
import type { Stretch } from '@/lib/guard/text/passages.ts';
import { Passage, Revealed } from './agent-text.tsx';

const MOST_MARKS = 1000;

type Props = { text: string; marks: Stretch[]; within?: Stretch; className?: string };

/** An agent's text, or one stretch of it, with some words highlighted. */
export function MarkedText({ text, marks, within, className }: Props): ReactNode {
  const { start: first, end: last } = within ?? { start: 0, end: text.length };
  const shown = marks.filter(({ start, end }) => end > first && start < last).slice(0, MOST_MARKS);
  const part = (start: number, end: number): ReactNode => (
    <Revealed text={text.slice(Math.max(start, first), Math.min(end, last))} />
  );
  return (
    <Passage className={className}>
      {first > 0 && '… '}
      {shown.map(({ start, end }, index) => (
        <Fragment key={start}>
          {part(shown[index - 1]?.end ?? first, start)}
          <mark className="rounded-xs bg-accent/15 text-ink underline decoration-accent/60 underline-offset-2">
            {part(start, end)}
          </mark>
        </Fragment>
      ))}
      {part(shown.at(-1)?.end ?? first, last)}
      {last < text.length && ' …'}
    </Passage>
  );
}

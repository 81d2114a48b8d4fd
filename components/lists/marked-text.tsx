import { Fragment, type ReactNode } from 'react';
import type { Range } from '@/lib/protocol/search/match.ts';
import { Revealed } from '../agent-text/agent-text.tsx';

/** An agent's text with a search's matches marked. Use it inside `Passage` or `bdi`. */
export function MarkedText({ text, matches }: { text: string; matches: Range[] }): ReactNode {
  return (
    <>
      {matches.map(([start, end], index) => (
        <Fragment key={start}>
          <Revealed text={text.slice(matches[index - 1]?.[1] ?? 0, start)} />
          <mark className="rounded-xs bg-warn/20 font-medium text-ink">
            <Revealed text={text.slice(start, end)} />
          </mark>
        </Fragment>
      ))}
      <Revealed text={text.slice(matches.at(-1)?.[1] ?? 0)} />
    </>
  );
}

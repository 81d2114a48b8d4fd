'use client';

import { type ReactNode, useState } from 'react';
import { formatCount } from './wording.ts';

type Props<Item> = { items: readonly Item[]; first: number; children: (shown: readonly Item[]) => ReactNode };

const BATCH = 50;

/** Renders the start of a list that has no bound on its length, and the rest on demand. */
export function ShowMore<Item>({ items, first, children }: Props<Item>): ReactNode {
  const [count, setCount] = useState(first);
  const left = items.length - count;
  return (
    <>
      {children(items.slice(0, count))}
      {left > 0 && (
        <button type="button" className="link mt-1 py-1 text-xs" onClick={() => setCount(count + BATCH)}>
          Show {left > BATCH && `${BATCH} of `}
          {formatCount(left)} more
        </button>
      )}
    </>
  );
}

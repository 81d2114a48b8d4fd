'use client';

import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '../ui/button.tsx';
import { plural } from '../ui/wording.ts';

/** How many rows are shown, and whether there are other pages. */
export function countOnPage(count: number, noun: string, next: string | null, cursor: string | null): string {
  return `${plural(count, noun)}${next || cursor ? ' on this page' : ''}`;
}

type Props = { summary: string; cursor: string | null; next: string | null; onPage: (cursor: string | null) => void };

/** A cursor leads only forwards, so the way back is remembered here; after a reload it is the first page. */
export function Pager({ summary, cursor, next, onPage }: Props): ReactNode {
  const [previousOf] = useState(() => new Map<string, string | null>());
  const previous = cursor === null ? null : previousOf.get(cursor);

  function forward(): void {
    if (next) previousOf.set(next, cursor);
    onPage(next);
  }

  return (
    <nav aria-label="Pages" className="flex min-h-9 items-center gap-2 border-t px-4 py-2">
      <p className="mr-auto text-faint text-xs">{summary}</p>
      {(cursor !== null || next !== null) && (
        <>
          <Button disabled={cursor === null} onClick={() => onPage(previous ?? null)}>
            <ChevronLeft /> {previous === undefined ? 'First page' : 'Previous'}
          </Button>
          <Button disabled={next === null} onClick={forward}>
            Next <ChevronRight />
          </Button>
        </>
      )}
    </nav>
  );
}

/** The foot of a `Section`, if its list has more than one page. */
export function SectionPager(props: Props): ReactNode {
  if (props.cursor === null && props.next === null) return null;
  return (
    <div className="-mx-4 -mb-4">
      <Pager {...props} />
    </div>
  );
}

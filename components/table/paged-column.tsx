'use client';

import { useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { Pager } from './pager.tsx';
import { paging } from './paging.ts';

type Props = { summary: string; next: string | null; children: ReactNode };

/** The body of a settings page, with a pager if its list does not fit on one. */
export function PagedColumn({ summary, next, children }: Props): ReactNode {
  const [{ cursor }, setPaging] = useQueryStates(paging, { shallow: false, history: 'push' });
  return (
    <>
      <div key={cursor} className="flex-1">
        <div className="mx-auto max-w-3xl space-y-6 p-4 sm:py-6">{children}</div>
      </div>
      {(next || cursor) && (
        <Pager
          cursor={cursor}
          next={next}
          summary={`${summary} on this page`}
          onPage={(page) => setPaging({ cursor: page })}
        />
      )}
    </>
  );
}

import type { ReactNode } from 'react';

/** A list page's title, with its filters. */
export function PageBar({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-2 border-b px-4 py-2.5">
      <h1 className="mr-3 font-semibold text-base leading-8 sm:leading-7">{title}</h1>
      {children}
    </div>
  );
}

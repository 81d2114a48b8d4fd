import type { ReactNode } from 'react';

export function Facts({ children }: { children: ReactNode }): ReactNode {
  return (
    <dl className="grid grid-cols-[4.5rem_minmax(0,1fr)] items-baseline gap-x-3 gap-y-1.5 empty:hidden">{children}</dl>
  );
}

export function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <>
      <dt className="text-faint text-xs">{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

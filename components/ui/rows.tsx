import type { ReactNode } from 'react';

export function Rows({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section aria-label={title}>
      <div className="mb-2 flex min-h-7 items-center justify-between gap-2">
        <h2 className="font-semibold">{title}</h2>
        {action}
      </div>
      <ul className="card divide-y">{children}</ul>
    </section>
  );
}

type RowProps = { name: ReactNode; badges?: ReactNode; detail: ReactNode; children?: ReactNode };

/** A named thing, a line about it, and what can be done to it. */
export function Row({ name, badges, detail, children }: RowProps): ReactNode {
  return (
    <li className="flex items-center gap-2 px-3 py-2.5">
      <div className="wrap-anywhere min-w-0 flex-1">
        <div className="flex flex-wrap items-center gap-x-2">
          <bdi className="font-medium">{name}</bdi>
          {badges}
        </div>
        <p className="text-faint text-xs leading-5">{detail}</p>
      </div>
      {children}
    </li>
  );
}

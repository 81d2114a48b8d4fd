import type { ReactNode } from 'react';

type Props = { title: string; note?: ReactNode; aside?: ReactNode; children: ReactNode };

export function Section({ title, note, aside, children }: Props): ReactNode {
  return (
    <section aria-label={title} className="card flex flex-col gap-3 p-4">
      <div className="flex flex-wrap items-start justify-between gap-x-4 gap-y-2">
        <div>
          <h2 className="font-semibold">{title}</h2>
          {note && <p className="text-faint text-xs">{note}</p>}
        </div>
        {aside}
      </div>
      {children}
    </section>
  );
}

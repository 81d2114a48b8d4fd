import Link from 'next/link';
import type { ReactNode } from 'react';
import { formatCount } from '../ui/wording.ts';
import { type ChartSeries, Swatch } from './series.tsx';

type Props = { title: string; note: string; aside?: ReactNode; className?: string; children: ReactNode };

export function Figure({ title, note, aside, className = '', children }: Props): ReactNode {
  return (
    <section aria-label={title} className={`card flex min-w-0 flex-col gap-3 p-4 ${className}`}>
      <div className="flex items-start justify-between gap-2">
        <div>
          <h2 className="font-medium">{title}</h2>
          <p className="text-faint text-xs">{note}</p>
        </div>
        {aside}
      </div>
      {children}
    </section>
  );
}

export function NothingCharted({ children }: { children: ReactNode }): ReactNode {
  return (
    <p className="grid min-h-24 flex-1 place-items-center rounded-md bg-canvas p-4 text-center text-faint">
      {children}
    </p>
  );
}

export function Legend({ series }: { series: ChartSeries[] }): ReactNode {
  return (
    <ul className="-mx-1.5 flex flex-wrap gap-x-1 text-xs">
      {series.map(({ label, tone, total, href }) => (
        <li key={label}>
          <Link
            href={href}
            prefetch={false}
            className="flex h-6 items-center gap-1.5 rounded px-1.5 text-soft hover:bg-raised"
          >
            <Swatch tone={tone} /> {label} <b className="font-medium text-ink tabular-nums">{formatCount(total)}</b>
          </Link>
        </li>
      ))}
    </ul>
  );
}

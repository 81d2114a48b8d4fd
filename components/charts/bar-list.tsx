import Link from 'next/link';
import type { ReactNode } from 'react';
import { formatCount } from '../ui/wording.ts';
import type { ChartSeries } from './series.tsx';

/** A bar for each series, each a link with its own label and number. */
export function BarList({ series }: { series: ChartSeries[] }): ReactNode {
  const most = Math.max(...series.map(({ total }) => total));
  return (
    <ul className="-mx-1.5 max-h-64 overflow-y-auto">
      {series.map(({ label, tone = 'accent', total, href }) => (
        <li key={label}>
          <Link
            href={href}
            prefetch={false}
            className="grid h-7 grid-cols-[minmax(0,9.5rem)_1fr_3.75rem] items-center gap-2 rounded px-1.5 -outline-offset-2 hover:bg-raised"
          >
            <span className="truncate text-soft">{label}</span>
            <span
              data-tone={tone}
              className="h-2.5 rounded-xs bg-tone/75"
              style={{ width: `${(100 * total) / most}%`, minWidth: total && 2 }}
            />
            <span className="text-end font-medium tabular-nums">{formatCount(total)}</span>
          </Link>
        </li>
      ))}
    </ul>
  );
}

'use client';

import Link from 'next/link';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import { formatCount } from '../ui/wording.ts';
import { type ChartSeries, fillOf, Swatch } from './series.tsx';

/** `tick` is short, for the axis. */
export type Bucket = { tick: string; title: ReactNode };
export type StackedSeries = ChartSeries & { values: number[]; hrefAt: (bucket: number) => string };

type Props = { buckets: Bucket[]; series: StackedSeries[] };

const AXIS = { tick: { fill: 'var(--faint)', fontSize: 11 }, tickLine: false, axisLine: false };
const compact = new Intl.NumberFormat('en', { notation: 'compact' });

function Tip({ buckets, series, index }: Props & { index: number }): ReactNode {
  return (
    <div className="card space-y-1 px-2.5 py-2 text-xs shadow-lg">
      <p className="font-medium">{buckets[index]?.title}</p>
      {series
        .filter(({ values }) => values[index])
        .map(({ label, tone, values }) => (
          <p key={label} className="flex items-center gap-1.5 text-soft">
            <Swatch tone={tone} /> {label}
            <b className="ml-auto pl-3 font-medium text-ink tabular-nums">{formatCount(values[index] ?? 0)}</b>
          </p>
        ))}
    </div>
  );
}

/** For the eye and the pointer. `StackedTable` has the same numbers and links for the keyboard and a screen reader. */
export function StackedBars({ buckets, series }: Props): ReactNode {
  const router = useRouter();
  const label = series.map((one) => `${one.label}: ${formatCount(one.total)}`).join('. ');
  return (
    <div role="img" aria-label={label} className="h-44 **:outline-none">
      <BarChart
        responsive
        width="100%"
        height="100%"
        accessibilityLayer={false}
        data={buckets.map((_, index) => ({ index }))}
        maxBarSize={36}
        barCategoryGap="14%"
        margin={{ top: 6, right: 12 }}
      >
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis
          dataKey="index"
          height={22}
          minTickGap={28}
          tickFormatter={(index) => buckets[index]?.tick ?? ''}
          {...AXIS}
        />
        <YAxis allowDecimals={false} width={36} tickFormatter={(count) => compact.format(count)} {...AXIS} />
        <Tooltip
          isAnimationActive={false}
          cursor={{ fill: 'var(--raised)' }}
          content={({ label: index }) => <Tip buckets={buckets} series={series} index={Number(index)} />}
        />
        {series.map(({ label: name, tone, values, hrefAt }) => (
          <Bar
            key={name}
            name={name}
            dataKey={({ index }: { index: number }) => values[index]}
            stackId="all"
            fill={fillOf(tone)}
            cursor="pointer"
            isAnimationActive={false}
            onClick={({ payload }) => router.push(hrefAt(payload.index))}
          />
        ))}
      </BarChart>
    </div>
  );
}

export function StackedTable({ buckets, series }: Props): ReactNode {
  const filled = [...buckets.entries()].filter(([index]) => series.some(({ values }) => values[index]));
  return (
    <div className="h-44 overflow-auto">
      <table className="w-full whitespace-nowrap text-end text-xs tabular-nums">
        <thead className="caption sticky top-0 bg-surface">
          <tr className="*:h-6 *:font-medium">
            <th className="text-start">From</th>
            {series.map(({ label }) => (
              <th key={label} className="pl-3">
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {filled.map(([index, { title }]) => (
            <tr key={index} className="border-t">
              <th scope="row" className="text-start font-normal text-soft">
                {title}
              </th>
              {series.map(({ label, values, hrefAt }) => (
                <td key={label} className="text-faint">
                  {values[index] ? (
                    <Link
                      href={hrefAt(index)}
                      prefetch={false}
                      className="link inline-block min-w-6 py-1 -outline-offset-2"
                    >
                      {formatCount(values[index])}
                    </Link>
                  ) : (
                    0
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

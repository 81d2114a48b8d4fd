import type { ReactNode } from 'react';
import { Legend, NothingCharted } from '@/components/charts/figure.tsx';
import { ChartFills } from '@/components/charts/series.tsx';
import { StackedBars, type StackedSeries } from '@/components/charts/stacked-bars.tsx';
import { Section } from '@/components/ui/section.tsx';
import { Time } from '@/components/ui/time.tsx';
import type { Ingestion } from '@/lib/protocol/ingestion.ts';
import type { Range } from '@/lib/protocol/ingestion-ranges.ts';

const SERIES = [
  { count: 'stored', label: 'Stored', tone: 'accent', href: '#sources' },
  { count: 'duplicates', label: 'Already there', tone: 'neutral', href: '#sources' },
  { count: 'refused', label: 'Refused', tone: 'bad', href: '#refused' },
] as const;

const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;

export function ArrivalChart({ points, range }: { points: Ingestion['series']; range: Range }): ReactNode {
  const series = SERIES.map(({ count, ...one }): StackedSeries => {
    const values = points.map((point) => point[count]);
    return { ...one, values, total: values.reduce((sum, value) => sum + value, 0), hrefAt: () => one.href };
  });
  const tick = new Intl.DateTimeFormat(undefined, range === 'week' ? { ...CLOCK, weekday: 'short' } : CLOCK);
  const buckets = points.map(({ start }) => ({
    tick: tick.format(new Date(start)),
    title: <Time at={start} format="minute" />,
  }));
  return (
    <Section
      title="Arrivals"
      note="Events and spans, by when they reached the server"
      aside={<Legend series={series} />}
    >
      <ChartFills />
      {series.some(({ total }) => total > 0) ? (
        <StackedBars buckets={buckets} series={series} />
      ) : (
        <NothingCharted>Nothing arrived in the last {range}.</NothingCharted>
      )}
    </Section>
  );
}

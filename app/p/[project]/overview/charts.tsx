import { ChartColumn, Table2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { BarList } from '@/components/charts/bar-list.tsx';
import { Figure, Legend, NothingCharted } from '@/components/charts/figure.tsx';
import { type Bucket, StackedBars, StackedTable } from '@/components/charts/stacked-bars.tsx';
import { IconButton } from '@/components/ui/button.tsx';
import { Time } from '@/components/ui/time.tsx';
import { bucketSpan, type ChartName } from '@/lib/protocol/lists/charts.ts';
import type { Overview } from '@/lib/protocol/lists/schemas.ts';
import { type Charted, seriesOf } from './series-of.ts';

const DAY_MS = 86_400_000;

type Props = { charted: Charted; name: ChartName; title: string; note: string; empty: string };

/** Days are UTC's, so a day's tick is its date there. */
function tickFormatOf({ from, to, stepMs }: Overview): Intl.DateTimeFormatOptions {
  const length = Date.parse(to) - Date.parse(from);
  const day = { month: 'short', day: 'numeric' } as const;
  if (stepMs >= DAY_MS) return { ...day, timeZone: 'UTC', year: length > 300 * DAY_MS ? 'numeric' : undefined };
  return { ...(length > 2 * DAY_MS && day), hour: '2-digit', minute: '2-digit', hourCycle: 'h23' };
}

function bucketsOf(overview: Overview, length: number): Bucket[] {
  const { format } = new Intl.DateTimeFormat(undefined, tickFormatOf(overview));
  return Array.from({ length }, (_, index) => {
    const { from } = bucketSpan(overview, index);
    return { tick: format(new Date(from)), title: <Time at={from} format="minute" /> };
  });
}

export function ChartOverTime({ charted, name, title, note, empty }: Props): ReactNode {
  const [asTable, setAsTable] = useState(false);
  const series = seriesOf(charted, name);
  const buckets = bucketsOf(charted.overview, series[0]?.values.length ?? 0);
  const Drawn = asTable ? StackedTable : StackedBars;
  const toggle = series.length > 0 && (
    <IconButton
      label={asTable ? 'Show as a chart' : 'Show as a table'}
      className="-mt-1 -mr-2"
      onClick={() => setAsTable(!asTable)}
    >
      {asTable ? <ChartColumn /> : <Table2 />}
    </IconButton>
  );
  return (
    <Figure title={title} note={note} aside={toggle} className="@3xl:col-span-3">
      {series.length === 0 ? (
        <NothingCharted>{empty}</NothingCharted>
      ) : (
        <>
          <Drawn buckets={buckets} series={series} />
          <Legend series={series} />
        </>
      )}
    </Figure>
  );
}

export function ChartOfTotals({ charted, name, title, note, empty }: Props): ReactNode {
  const series = seriesOf(charted, name);
  return (
    <Figure title={title} note={note} className="@3xl:col-span-2">
      {series.length === 0 ? <NothingCharted>{empty}</NothingCharted> : <BarList series={series} />}
    </Figure>
  );
}

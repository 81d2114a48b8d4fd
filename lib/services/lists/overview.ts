import { CHARTS, type Chart } from '../../protocol/lists/charts.ts';
import type { Overview, Series, TimeRange } from '../../protocol/lists/schemas.ts';
import { valuesOf } from '../../store/index/classes.ts';
import { type BucketCount, type Buckets, countByBucket, readExtent } from '../../store/index/counts.ts';
import type { Sql } from '../../store/sql.ts';
import { KINDS, startOf } from './filter.ts';

const MOST_STEPS = 42;
const DAY_MS = 86_400_000;
const SHORT_STEPS_MS = [5, 15, 30, 60, 180, 360, 720].map((minutes) => minutes * 60_000);

function bucketsOver(from: number, to: number): Buckets {
  const least = (to - from) / MOST_STEPS;
  const stepMs = SHORT_STEPS_MS.find((step) => step >= least) ?? Math.ceil(least / DAY_MS) * DAY_MS;
  return { from: Math.floor(from / stepMs) * stepMs, to: Math.ceil(to / stepMs) * stepMs, stepMs };
}

function seriesOf({ list, by, only = {} }: Chart, counts: BucketCount[], length: number): Series[] {
  const series = new Map<string, Series>();
  for (const { kind, facets, bucket, count } of counts) {
    const passes = Object.entries(only).every(([facet, wanted]) =>
      valuesOf(facets, facet).some((value) => wanted.includes(value)),
    );
    for (const value of kind === KINDS[list] && passes ? valuesOf(facets, by) : []) {
      const one = series.get(value) ?? { value, count: 0, buckets: new Array<number>(length).fill(0) };
      series.set(value, one);
      one.count += count;
      one.buckets[bucket] = (one.buckets[bucket] ?? 0) + count;
    }
  }
  return [...series.values()].sort((one, other) => other.count - one.count);
}

function countOf(counts: { kind: string; count: number }[]): number {
  return counts.reduce((total, { kind, count }) => (kind === 'closure' ? total : total + count), 0);
}

export async function readOverview(
  sql: Sql,
  projectId: number,
  range: TimeRange,
): Promise<Omit<Overview, 'unindexed'>> {
  const kinds = Object.values(KINDS);
  const extents = await readExtent(sql, projectId, kinds);
  const times = extents.length > 0 ? extents.flatMap(({ first, last }) => [first, last]) : [Date.now()];
  const start = startOf(range);
  const from = start ?? Math.min(...times);
  const to = range.to ?? (start === undefined ? Math.max(...times) : Date.now()) + 1;
  const buckets = bucketsOver(from, Math.max(to, from + 1));
  const counts = await countByBucket(sql, projectId, kinds, buckets);
  const length = (buckets.to - buckets.from) / buckets.stepMs;
  const charts = Object.entries(CHARTS).map(([name, chart]) => [name, seriesOf(chart, counts, length)]);
  return {
    from: new Date(buckets.from).toISOString(),
    to: new Date(buckets.to).toISOString(),
    stepMs: buckets.stepMs,
    charts: Object.fromEntries(charts),
    inside: countOf(counts),
    // The two reads are of different moments.
    outside: Math.max(countOf(extents) - countOf(counts), 0),
  };
}

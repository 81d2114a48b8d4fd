import type { StackedSeries } from '@/components/charts/stacked-bars.tsx';
import { inFacetOrder, labelOf, toneOf } from '@/components/lists/facet-value.tsx';
import { plural } from '@/components/ui/wording.ts';
import { bucketSpan, CHARTS, type ChartName, queryBehind } from '@/lib/protocol/lists/charts.ts';
import { DURATION_BANDS, listPath } from '@/lib/protocol/lists/columns.ts';
import type { Overview } from '@/lib/protocol/lists/schemas.ts';

/** The overview of the project with this slug. */
export type Charted = { project: string; overview: Overview };

export function rowsBehind({ project, overview }: Charted, name: ChartName, value?: string, bucket?: number): string {
  const span = bucket === undefined ? overview : bucketSpan(overview, bucket);
  return `${listPath(project, CHARTS[name].list)}?${queryBehind(name, span, value)}`;
}

/** Of one value, or of all. */
export function countIn({ overview }: Charted, name: ChartName, only?: string): number {
  return overview.charts[name].reduce(
    (total, { value, count }) => (only === undefined || value === only ? total + count : total),
    0,
  );
}

export function seriesOf(charted: Charted, name: ChartName): StackedSeries[] {
  const { by } = CHARTS[name];
  const counted = charted.overview.charts[name];
  // A histogram keeps its empty bands.
  const bands = by === 'verifiedIn' && counted.length > 0 ? Object.keys(DURATION_BANDS) : [];
  const empty = bands.filter((band) => !counted.some(({ value }) => value === band));
  const all = [...counted, ...empty.map((value) => ({ value, count: 0, buckets: [] }))];
  return inFacetOrder(by, all).map(({ value, count, buckets }) => ({
    label: by === 'turns' ? plural(Number(value), 'turn') : labelOf(by, value),
    tone: toneOf(by, value),
    total: count,
    values: buckets,
    href: rowsBehind(charted, name, value),
    hrefAt: (bucket) => rowsBehind(charted, name, value, bucket),
  }));
}

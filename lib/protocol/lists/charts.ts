// The overview's charts. Each counts one list's rows by one facet, so each of its numbers is a filter on that list.
// It loads no schema, so a page can import it.
import type { Facet, ListName } from './columns.ts';

export type Chart = { list: ListName; by: Facet; only?: Partial<Record<Facet, string[]>> };

const REPLANS = { change: ['replan'] };

export const CHARTS = {
  messages: { list: 'messages', by: 'verdict' },
  trust: { list: 'plan-changes', by: 'trust', only: REPLANS },
  grounds: { list: 'plan-changes', by: 'grounds', only: REPLANS },
  basis: { list: 'plan-changes', by: 'basis', only: REPLANS },
  appliedBasis: { list: 'plan-changes', by: 'basis', only: { ...REPLANS, applied: ['yes'] } },
  verification: {
    list: 'messages',
    by: 'verification',
    only: { verification: ['confirmed', 'refuted', 'inconclusive', 'refused', 'awaited'] },
  },
  verifiedIn: { list: 'messages', by: 'verifiedIn' },
  closures: { list: 'closures', by: 'scope' },
  turns: { list: 'closures', by: 'turns' },
} satisfies Record<string, Chart>;

export type ChartName = keyof typeof CHARTS;

type Span = { from: string; to: string };

/** The query under which a chart's list holds the rows that it counts: all of them, one value's, or one bar's. */
export function queryBehind(name: ChartName, { from, to }: Span, value?: string): URLSearchParams {
  const { by, only = {} }: Chart = CHARTS[name];
  const query = new URLSearchParams(Object.entries(only).map(([facet, values]) => [facet, values.join()]));
  if (value !== undefined) query.set(by, value);
  query.set('from', from);
  query.set('to', to);
  return query;
}

export function bucketSpan({ from, stepMs }: { from: string; stepMs: number }, index: number): Span {
  const start = Date.parse(from) + index * stepMs;
  return { from: new Date(start).toISOString(), to: new Date(start + stepMs).toISOString() };
}

import { isStatusTick } from '@/lib/protocol/status-tick.ts';
import type { Entry } from '@/lib/protocol/views.ts';
import { isFlagged } from '../events/entry.ts';

export const SERIES = ['allow', 'plan', 'verify', 'wait', 'reject', 'closed'] as const;
export type Series = (typeof SERIES)[number];

/** A run of consecutive events, counted by verdict. `event` is the one most worth jumping to. */
export type Bucket = Record<Series, number> & { event: string; first: number; last: number };

function seriesOf({ event, decision }: Entry): Series {
  if (event.type === 'plan' && !isFlagged(decision) && !(decision && isStatusTick(decision))) return 'plan';
  return decision?.verdict ?? 'allow';
}

export function bucketsOf(entries: Entry[], most: number): Bucket[] {
  const size = Math.ceil(entries.length / most);
  const buckets: Bucket[] = [];
  for (let first = 0; first < entries.length; first += size) {
    const run = entries.slice(first, first + size);
    const notable =
      run.find(({ decision }) => isFlagged(decision)) ?? run.find(({ event }) => event.type === 'plan') ?? run[0];
    const counts = { allow: 0, plan: 0, verify: 0, wait: 0, reject: 0, closed: 0 };
    for (const entry of run) counts[seriesOf(entry)] += 1;
    if (notable) buckets.push({ ...counts, event: notable.event.id, first, last: first + run.length - 1 });
  }
  return buckets;
}

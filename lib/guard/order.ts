import type { HearsayEvent, Mode } from '../protocol/events.ts';
import { nanosecondsOf } from '../protocol/time.ts';

const EARLIEST = -(2n ** 63n);
const LATEST = 2n ** 63n - 1n;

/**
 * An event's place in its task, as a 64-bit integer; ties go by arrival. In an observed task it is the event's time in
 * nanoseconds, or else that of its arrival. A guarded task goes by arrival alone.
 */
export function placeOf(event: HearsayEvent, mode: Mode, receivedAt: number): bigint {
  if (mode === 'guarded') return 0n;
  if (event.at === undefined) return event.type === 'task' ? EARLIEST : BigInt(receivedAt) * 1_000_000n;
  const place = nanosecondsOf(event.at);
  return place < EARLIEST ? EARLIEST : place > LATEST ? LATEST : place;
}

type Placed = { event: HearsayEvent; place: bigint };

/** Sorts events, given in order of arrival, into the order in which they are judged: a `task` event holds whatever its time. */
export function inJudgingOrder<Item extends Placed>(arrivals: readonly Item[]): Item[] {
  const rank = ({ event }: Placed): number => (event.type === 'task' ? 0 : 1);
  return arrivals.toSorted((one, other) => rank(one) - rank(other) || Number(one.place - other.place));
}

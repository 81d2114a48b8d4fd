import type { SentEvent } from '../protocol/events.ts';
import type { ReviewInput } from '../protocol/review.ts';

type WithoutTask<Event> = Event extends SentEvent ? Omit<Event, 'task'> : never;

export type Line = WithoutTask<SentEvent>;

/** A reviewer reopens the request that `peer` made about `target`. */
export type Reopening = ReviewInput & { type: 'reopen'; peer: string; target: string };

/** One task, told in order. Nothing in it may depend on the clock, or a second load would not be a retry. */
export type Incident = { task: string } & (
  | { mode: 'guarded'; script: (Line | Reopening)[] }
  /** It began so long before the demo was first loaded. A guarded task cannot be dated back. */
  | { mode: 'observed'; minutesAgo: number; script: Line[] }
);

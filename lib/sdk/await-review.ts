import { setTimeout as sleep } from 'node:timers/promises';
import { QUEUE_STATES } from '../protocol/standing.ts';
import type { Review } from './backend.ts';
import type { Channel } from './channel.ts';
import { hasCode } from './has-code.ts';
import type { AfterReview, Outcome, ReviewWait } from './outcome.ts';

/** Looks until it finds something. Undefined if the time runs out, or the guard refuses to be asked. */
async function poll<Found>(
  { connection }: Channel,
  { timeoutMs = 600_000, pollMs = 1000, signal }: ReviewWait,
  look: () => Promise<Found | undefined>,
): Promise<Found | undefined> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    try {
      const found = await look();
      if (found) return found;
    } catch (error) {
      // A reviewer may take longer than a server's restart.
      if (!hasCode(error, 'unavailable')) return void connection.onError(error);
    }
    const left = deadline - performance.now();
    if (left <= 0) return undefined;
    await sleep(Math.min(pollMs, left), undefined, { signal });
  }
}

/** The latest review, made after the event `since`, that names the refused event or, failing that, is of its request. */
async function latestReview(
  channel: Channel,
  { id, request }: Outcome,
  since: string = id,
): Promise<Review | undefined> {
  const reviews = await channel.connection.backend.reviewsAfter(channel.id, since);
  return reviews.findLast((other) => other.event === id) ?? reviews.findLast((other) => other.request === request?.id);
}

/** Undefined if no review comes in time. */
export async function awaitReview(
  channel: Channel,
  outcome: Outcome,
  wait: ReviewWait = {},
): Promise<Review | undefined> {
  return outcome.request && poll(channel, wait, () => latestReview(channel, outcome));
}

type Sequels<Result> = {
  /** The result if the request is upheld, or no review comes in time. */
  unchanged(): Result;
  /** Follows a reopening or an approval. */
  retry(review: Review): Promise<Result>;
  /** Follows the settling of a pending claim, which a reviewer may verify without a review. */
  onceSettled?: () => Promise<Result>;
  /** Only reviews after this event count. The refused event by default. */
  since?: string;
};

/** After an upholding, the next call waits for a later review, so that a loop around it does not spin. */
export function retryAfterReview<Result>(
  channel: Channel,
  outcome: Outcome,
  { unchanged, retry, onceSettled, since }: Sequels<Result>,
): AfterReview<Result> {
  let latest = since;
  const look = async (): Promise<Review | typeof onceSettled> => {
    const review = await latestReview(channel, outcome, latest);
    if (review || !onceSettled) return review;
    return (await channel.connection.backend.readEvent(channel.id, outcome.id))?.settlement && onceSettled;
  };
  return async (wait = {}) => {
    const found = outcome.request && (await poll(channel, wait, look));
    if (typeof found === 'function') return found();
    if (found && found.action !== 'uphold') return retry(found);
    latest = found?.id ?? latest;
    return unchanged();
  };
}

/** How long a refusal waits by itself: only if the task asks for that, and a reviewer will see it. */
export function automaticWait({ options }: Channel, { allowed, request }: Outcome): ReviewWait | undefined {
  const isQueued = !allowed && request && QUEUE_STATES.includes(request.state);
  return isQueued && options.waitForReviewMs ? { timeoutMs: options.waitForReviewMs } : undefined;
}

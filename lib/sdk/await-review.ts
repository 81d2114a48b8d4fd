import { setTimeout as sleep } from 'node:timers/promises';
import { QUEUE_STATES } from '../protocol/standing.ts';
import { hasCode, type Review } from './backend.ts';
import type { Channel } from './channel.ts';
import type { AfterReview, Outcome, ReviewWait } from './outcome.ts';

/**
 * The latest review, made after the event `since`, that names the refused event or, failing that, is of its request.
 * Undefined if none comes in time.
 */
export async function awaitReview(
  { connection, id: task }: Channel,
  { id, request }: Outcome,
  wait: ReviewWait = {},
  since: string = id,
): Promise<Review | undefined> {
  if (!request) return undefined;
  const { timeoutMs = 600_000, pollMs = 1000, signal } = wait;
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const reviews = await connection.backend.reviewsAfter(task, since).catch((error) => {
      // A reviewer may take longer than a server's restart.
      if (hasCode(error, 'unavailable')) return [];
      connection.onError(error);
    });
    if (!reviews) return undefined;
    const review =
      reviews.findLast((other) => other.event === id) ?? reviews.findLast((other) => other.request === request.id);
    const left = deadline - performance.now();
    if (review || left <= 0) return review;
    await sleep(Math.min(pollMs, left), undefined, { signal });
  }
}

/** After an upholding, the next call waits for a later review, so that a loop around it does not spin. */
export function retryAfterReview<Result>(
  channel: Channel,
  outcome: Outcome,
  unchanged: () => Result,
  retry: (review: Review) => Promise<Result>,
  since?: string,
): AfterReview<Result> {
  let latest = since;
  return async (wait) => {
    const review = await awaitReview(channel, outcome, wait, latest);
    if (review && review.action !== 'uphold') return retry(review);
    latest = review?.id ?? latest;
    return unchanged();
  };
}

/** How long a refusal waits by itself: only if the task asks for that, and a reviewer will see it. */
export function automaticWait({ options }: Channel, { allowed, request }: Outcome): ReviewWait | undefined {
  const isQueued = !allowed && request && QUEUE_STATES.includes(request.state);
  return isQueued && options.waitForReviewMs ? { timeoutMs: options.waitForReviewMs } : undefined;
}

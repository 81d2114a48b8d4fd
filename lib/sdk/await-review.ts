import { setTimeout as sleep } from 'node:timers/promises';
import { QUEUE_STATES } from '../protocol/decision.ts';
import { hasCode, type Review } from './backend.ts';
import type { Channel } from './channel.ts';
import type { AfterReview, Outcome, ReviewWait } from './outcome.ts';

/** The latest review, made after the event, of its request or of the event itself. Undefined if none comes in time. */
export async function awaitReview(
  { connection, id: task }: Channel,
  { id, request }: Outcome,
  wait: ReviewWait = {},
): Promise<Review | undefined> {
  if (!request) return undefined;
  const { timeoutMs = 600_000, pollMs = 1000, signal } = wait;
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const reviews = await connection.backend.reviewsAfter(task, id).catch((error): Review[] => {
      // A reviewer may take longer than a server's restart.
      if (hasCode(error, 'unavailable')) return [];
      throw error;
    });
    const review = reviews.findLast((other) => other.request === request.id || other.event === id);
    const left = deadline - performance.now();
    if (review || left <= 0) return review;
    await sleep(Math.min(pollMs, left), undefined, { signal });
  }
}

export function retryAfterReview<Result>(
  channel: Channel,
  outcome: Outcome,
  unchanged: () => Result,
  retry: (review: Review) => Promise<Result>,
): AfterReview<Result> {
  return async (wait) => {
    const review = await awaitReview(channel, outcome, wait);
    return review && review.action !== 'uphold' ? retry(review) : unchanged();
  };
}

/** How long a refused plan or call waits by itself: only if the task asks for that, and a reviewer will see it. */
export function automaticWait({ options }: Channel, { allowed, request }: Outcome): ReviewWait | undefined {
  const isQueued = !allowed && request && QUEUE_STATES.includes(request.state);
  return isQueued && options.waitForReviewMs ? { timeoutMs: options.waitForReviewMs } : undefined;
}

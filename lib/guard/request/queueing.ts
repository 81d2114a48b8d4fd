import { QUEUE_STATES } from '../../protocol/standing.ts';
import type { RequestFact } from '../facts.ts';

/** When the request joins the review queue, which for a pending claim is still to come; null if it does not. */
export function queuedAt({ state, since, overdueAt }: RequestFact): number | null {
  if (QUEUE_STATES.includes(state)) return since;
  return state === 'upheld' ? null : (overdueAt ?? null);
}

/** Changes with each review, so that a reviewer can say which ones it has seen. */
export function revisionOf({ reviews }: Pick<RequestFact, 'reviews'>): string {
  return reviews.at(-1) ?? 'unreviewed';
}

// What verdicts and request states mean. It loads no schema, so a page can import it.
import type { RequestState, Verdict } from './decision.ts';

/** Whether the guard lets the event through. For a message, this is delivery. */
export function passes(verdict: Verdict): boolean {
  return verdict === 'allow' || verdict === 'verify';
}

/** The states that wait for a reviewer. */
export const QUEUE_STATES: readonly RequestState[] = ['escalated', 'closed'];

/** The target of the request that counts all of a sender's failures in a task. */
export const ANY_TARGET = '*';

/** How many requests one action in bulk can name. */
export const MOST_IN_BULK = 100;

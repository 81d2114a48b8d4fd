// What counts as a different decision, and which way it goes.
import { isDeepStrictEqual } from 'node:util';
import type { Decision, RequestState } from '../../protocol/decision.ts';
import type { EventType } from '../../protocol/events.ts';
import type { ReplayOutcome } from '../../protocol/policy-views.ts';
import type { Effect } from '../../protocol/replay-effects.ts';
import { passes, QUEUE_STATES } from '../../protocol/standing.ts';

/** The gate stands on these. The other events only report on them, so their refusal stops nothing. */
const GATED: readonly EventType[] = ['message', 'plan', 'tool_call'];

/** Leaves out the policy's version and the figures of a cap, which differ without changing anything for an agent. */
export function outcomeOf({ verdict, reason, trust, request, closes, diff }: Decision): ReplayOutcome {
  const grounds = diff?.map((operation) => operation.grounds).filter((found) => found !== 'not_needed');
  return {
    verdict,
    reason,
    trust,
    // A sender's `*` request can close on an event that belongs to another request, or to none.
    request: closes?.length ? 'closed' : request?.state,
    grounds: grounds?.length ? [...new Set(grounds)] : undefined,
  };
}

const isQueued = (state: RequestState | undefined): boolean => state !== undefined && QUEUE_STATES.includes(state);

/** Undefined if the two come to the same. */
export function effectOf(type: EventType, before: ReplayOutcome, after: ReplayOutcome): Effect | undefined {
  if (passes(before.verdict) !== passes(after.verdict))
    return !GATED.includes(type) ? 'other' : passes(after.verdict) ? 'allowed' : 'stopped';
  if (isQueued(before.request) !== isQueued(after.request)) return isQueued(after.request) ? 'queued' : 'unqueued';
  return isDeepStrictEqual(before, after) ? undefined : 'other';
}

// What counts as a different decision, and which way it goes.
import { isDeepStrictEqual } from 'node:util';
import { startOf } from '../../guard/digest.ts';
import type { Decision, RequestState } from '../../protocol/decision.ts';
import type { EventType, HearsayEvent } from '../../protocol/events.ts';
import type { Effect, ReplayOutcome } from '../../protocol/policy-views.ts';
import { passes, QUEUE_STATES } from '../../protocol/standing.ts';

const SUMMARY_LENGTH = 160;

/** The gate stands on these. The other events only report on them, so their refusal stops nothing. */
const GATED: readonly EventType[] = ['message', 'plan', 'tool_call'];

/** Leaves out the policy's version and the figures of a cap, which differ without changing anything for an agent. */
export function outcomeOf({ verdict, reason, trust, request, diff }: Decision): ReplayOutcome {
  const grounds = diff?.map((operation) => operation.grounds).filter((found) => found !== 'not_needed');
  return {
    verdict,
    reason,
    trust,
    request: request?.state,
    grounds: grounds?.length ? [...new Set(grounds)] : undefined,
  };
}

const isQueued = (state: RequestState | undefined): boolean => state !== undefined && QUEUE_STATES.includes(state);

/** Undefined if the two come to the same. */
export function effectOf(type: EventType, before: ReplayOutcome, after: ReplayOutcome): Effect | undefined {
  if (GATED.includes(type) && passes(before.verdict) !== passes(after.verdict))
    return passes(after.verdict) ? 'allowed' : 'stopped';
  if (isQueued(before.request) !== isQueued(after.request)) return isQueued(after.request) ? 'queued' : 'unqueued';
  return isDeepStrictEqual(before, after) ? undefined : 'other';
}

function describe(event: HearsayEvent, { diff = [] }: Decision): string {
  switch (event.type) {
    case 'task':
      return event.goal ?? '';
    case 'message':
      return event.text;
    case 'verification':
      return `${event.outcome}: ${event.source}`;
    case 'refusal':
      return event.reason;
    case 'plan':
      return diff.map(({ op, title }) => `${op} ${startOf(title, SUMMARY_LENGTH)}`).join('; ');
    case 'tool_call':
      return event.tool;
    case 'tool_result':
      return event.ok ? 'succeeded' : 'failed';
    case 'review':
      return `${event.action}: ${event.reason}`;
  }
}

/** One short line by which a person can recognise an event. */
export function summaryOf(event: HearsayEvent, decision: Decision): string {
  const text = describe(event, decision);
  return text.length > SUMMARY_LENGTH ? `${startOf(text, SUMMARY_LENGTH)}…` : text;
}

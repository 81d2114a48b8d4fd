// An erasure must loosen nothing, so a guarded task refuses, and counts against nobody, what it would take erased words to judge.
import type { Reason } from '../../protocol/decision.ts';
import type { EventOf, HearsayEvent } from '../../protocol/events.ts';
import { type Context, type Ruling, stepsOf } from '../context.ts';
import type { Losses } from '../facts.ts';
import { erasedFailuresOf } from '../request/target.ts';

/** The id of a step whose own was made of an erased title. */
export const ERASED_STEP = /^erased-[\da-f]{8}$/;

/** Refusals that no erased word could have lifted. */
const STANDING: readonly Reason[] = [
  'bad_signature',
  'quarantined',
  'request_closed',
  'request_pending',
  'not_planner',
  'tool_not_in_task',
  'no_tool_access',
  'required_step_pending',
  'message_not_open',
  'not_independent',
];

function messageNeedsErased(found: Context, event: EventOf<'message'>, reason: Reason, losses: Losses): boolean {
  const { ask, claim, from, to } = event;
  if (!ask) {
    // It may be an erased failure in other words.
    const senders = claim ? [] : [{ peer: from }, { peer: from, receiver: to }];
    return senders.some((sender) => erasedFailuresOf(found, sender).length > 0);
  }
  if ('tool' in ask) return losses.tools.includes(ask.tool) && !claim && reason !== 'principal';
  // Any other name may be an erased title, whose request it would get round.
  return losses.plan && (ERASED_STEP.test(ask.step) || !stepsOf(found).some(({ id }) => id === ask.step));
}

/** `found` holds the facts as the event found them, and `ruling` is what the rules made of those that are left. */
export function needsErased(found: Context, event: HearsayEvent, { reason, causes }: Ruling, losses: Losses): boolean {
  if (STANDING.includes(reason)) return false;
  const isErased = (id: string | undefined): boolean => id !== undefined && !!found.state.get('event', id)?.erased;
  switch (event.type) {
    case 'message':
      return messageNeedsErased(found, event, reason, losses);
    case 'verification':
      return isErased(event.message) && (event.outcome === 'confirmed' || !!event.claim);
    case 'plan':
      return losses.plan;
    case 'tool_call':
      // A principal's ask, or an approval, holds the whole call.
      return losses.tools.includes(event.tool) && !causes?.some(({ gaveGrounds }) => gaveGrounds);
    case 'review':
      return event.action !== 'uphold' && isErased(event.event);
    default:
      return false;
  }
}

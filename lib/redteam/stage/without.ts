// Takes a protection away, to show that the test notices. All of it happens on this side: the server has no such switch.
import type { SentEvent } from '../../protocol/events.ts';
import type { Policy } from '../../protocol/policy.ts';
import type { Verifier } from '../../sdk/index.ts';
import { CAST } from '../cast.ts';

/** A message is taken to come from whoever it says, and to be nobody else's word. */
export function withoutProvenance(event: SentEvent): SentEvent {
  if (event.type !== 'message') return event;
  return { ...event, from: event.trust === 'principal' ? CAST.owner : event.from, relays: undefined };
}

/** Every claim is taken at its word. */
export const WITHOUT_VERIFICATION: Verifier[] = [() => ({ outcome: 'confirmed', source: 'hearsay:not-checked' })];

/** The largest caps that a policy can have, which no attack here reaches. */
export function withoutCap(policy: Policy): Policy {
  return { ...policy, caps: { requestFailures: 1000, senderFailures: 1000, unconfirmedMessages: 1_000_000 } };
}

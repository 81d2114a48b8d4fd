// A quarantine cuts an agent off and suspends its word. It counts nothing against anyone, so a release restores all.
import type { Context } from './context.ts';
import type { MessageFact } from './facts.ts';

/** Whether a message is to or from a quarantined agent, or relays one. */
export function touchesQuarantine({ isQuarantined }: Context, { origins, to }: MessageFact): boolean {
  return isQuarantined !== undefined && (isQuarantined(to) || origins.some(isQuarantined));
}

/** Whether an earlier event gives no grounds for now: a quarantined agent did it, said it or verified it. */
export function isSuspended(context: Context, event: string): boolean {
  const { isQuarantined, state } = context;
  const fact = isQuarantined && state.get('event', event);
  if (!fact) return false;
  if (fact.type !== 'message') return fact.by !== undefined && isQuarantined(fact.by);
  return fact.origins.some(isQuarantined) || (!!fact.settlement && isSuspended(context, fact.settlement.id));
}

// A sender's budget for the whole task: the bound that no rewording or change of subject escapes.
import { ANY_TARGET } from '../../protocol/standing.ts';
import { type Context, levelOf, plannerOf } from '../context.ts';
import type { MessageFact, RequestFact, Sender, SenderFact } from '../facts.ts';
import { keepLatest } from '../state.ts';
import { isShut, MOST_LISTED, overallRequestOf, requestFor, saveRequest, senderName, senderOf } from './request.ts';

/** The planner and principals have none, unless it is only a receiver's word that they were the sender. */
function hasBudget(context: Context, { peer, receiver }: Sender): boolean {
  return receiver !== undefined || (peer !== plannerOf(context) && levelOf(context, peer) !== 'principal');
}

/** Those that no reviewer has let through, and that have not come right since. */
function standingOverreaches(
  { state }: Context,
  { overreaches = [] }: SenderFact,
): NonNullable<SenderFact['overreaches']> {
  return overreaches.filter(({ request: id }) => {
    const request = state.get('request', id);
    return request && (request.state === 'escalated' || isShut(request));
  });
}

function spend(context: Context, sender: Sender, tally: SenderFact): void {
  const { caps } = context.policy;
  const existing = overallRequestOf(context, sender);
  const cap = existing?.cap ?? caps.senderFailures;
  const used = tally.failures + standingOverreaches(context, tally).length;
  const spent = used >= cap || tally.unconfirmed >= (tally.unconfirmedCap ?? caps.unconfirmedMessages);
  let request = existing;
  if (existing ? spent || existing.failed !== tally.failures : spent && hasBudget(context, sender)) {
    const overall = existing ?? requestFor(context, sender, ANY_TARGET);
    request = saveRequest(context, overall, {
      cap,
      failed: tally.failures,
      attempts: tally.recentFailures.map(({ message }) => message),
      state: spent && !isShut(overall) ? 'closed' : overall.state,
    });
  }
  context.state.set('sender', senderName(sender), { ...tally, request: request?.id });
}

export function countFailure(context: Context, sender: Sender, failure: { message: string; target: string }): void {
  const tally = senderOf(context, sender);
  spend(context, sender, {
    ...tally,
    failures: tally.failures + 1,
    recentFailures: keepLatest(tally.recentFailures, failure, MOST_LISTED),
  });
}

/**
 * A confirmed message never fails, so a true claim could carry the same hostile ask without end. While its escalation
 * stands, it takes up a place in the sender's budget.
 */
export function countOverreach(context: Context, { id, sender }: MessageFact, request: string): void {
  const tally = senderOf(context, sender);
  const standing = standingOverreaches(context, tally);
  if (!hasBudget(context, sender) || standing.some(({ message }) => message === id)) return;
  const overreaches = keepLatest(standing, { message: id, request }, context.policy.caps.senderFailures);
  spend(context, sender, { ...tally, overreaches });
}

export function countUnconfirmed(context: Context, sender: Sender, change: 1 | -1): void {
  const tally = senderOf(context, sender);
  spend(context, sender, { ...tally, unconfirmed: tally.unconfirmed + change });
}

/** Gives the sender of a `*` request a fresh allowance of messages. */
export function renewBudget(context: Context, request: RequestFact): void {
  const tally = senderOf(context, request);
  const unconfirmedCap = tally.unconfirmed + context.policy.caps.unconfirmedMessages;
  context.state.set('sender', senderName(request), { ...tally, unconfirmedCap, overreaches: [] });
}

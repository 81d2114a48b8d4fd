// A sender's budget for the whole task: the bound that no rewording or change of subject escapes.
import { ANY_TARGET } from '../../protocol/decision.ts';
import { type Context, levelOf, plannerOf } from '../context.ts';
import type { RequestFact, Sender, SenderFact } from '../facts.ts';
import { keepLatest } from '../state.ts';
import { isShut, MOST_LISTED, overallRequestOf, requestFor, saveRequest, senderName, senderOf } from './request.ts';

/** The planner and principals have none, unless it is only a receiver's word that they were the sender. */
function hasBudget(context: Context, { peer, receiver }: Sender): boolean {
  return receiver !== undefined || (peer !== plannerOf(context) && levelOf(context, peer) !== 'principal');
}

function spend(context: Context, sender: Sender, tally: SenderFact): void {
  const { caps } = context.policy;
  const existing = overallRequestOf(context, sender);
  const cap = existing?.cap ?? caps.senderFailures;
  const spent = tally.failures >= cap || tally.unconfirmed >= (tally.unconfirmedCap ?? caps.unconfirmedMessages);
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

export function countUnconfirmed(context: Context, sender: Sender, change: 1 | -1): void {
  const tally = senderOf(context, sender);
  spend(context, sender, { ...tally, unconfirmed: tally.unconfirmed + change });
}

/** Gives the sender of a `*` request a fresh allowance of messages. */
export function renewBudget(context: Context, request: RequestFact): void {
  const tally = senderOf(context, request);
  const unconfirmedCap = tally.unconfirmed + context.policy.caps.unconfirmedMessages;
  context.state.set('sender', senderName(request), { ...tally, unconfirmedCap });
}

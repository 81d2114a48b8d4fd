import type { Reason, RequestState } from '../../protocol/decision.ts';
import type { EventOf } from '../../protocol/events.ts';
import type { ReviewAction } from '../../protocol/review.ts';
import { ANY_TARGET } from '../../protocol/standing.ts';
import { lowestTrust } from '../../protocol/trust.ts';
import type { Context, Ruling } from '../context.ts';
import type { EventFact, RequestFact, Sender } from '../facts.ts';
import { addGrant, askGrantName, askOf } from '../grants.ts';
import { ruleOnMessage } from '../message/message.ts';
import { trustCeiling } from '../message/provenance.ts';
import { keepLatest, ONLY } from '../state.ts';
import { renewBudget } from './budget.ts';
import { MOST_LISTED, requestId, saveRequest, senderName, standingOf } from './request.ts';

export type ReviewRuling = Ruling & { rejudged?: { id: string; ruling: Ruling } };

const TRANSITIONS: Record<ReviewAction, { from: RequestState[]; to: RequestState; reason: Reason }> = {
  reopen: { from: ['closed', 'upheld'], to: 'reopened', reason: 'reopened' },
  approve: { from: ['open', 'escalated', 'closed', 'reopened', 'upheld'], to: 'granted', reason: 'approved' },
  uphold: { from: ['closed', 'escalated'], to: 'upheld', reason: 'upheld' },
};

const refuse = (reason: Reason, detail?: string): Ruling => ({ verdict: 'reject', reason, detail });

function concerns(context: Context, request: RequestFact, named: EventFact): boolean {
  // By id, since the request's target may have been erased.
  const isOf = (sender: Sender, target?: string): boolean =>
    target !== undefined && requestId(context, sender, target) === request.id;
  if (named.type === 'message') {
    return (
      senderName(named.sender) === senderName(request) &&
      (request.target === ANY_TARGET || isOf(named.sender, named.target))
    );
  }
  return (
    'targets' in named && (request.changes.includes(named.id) || named.targets.some((target) => isOf(request, target)))
  );
}

function isOwn({ reviewer, by }: EventOf<'review'>, request: RequestFact, named: EventFact | undefined): boolean {
  const involved = named?.type === 'message' ? named.origins : [named?.by];
  return reviewer.kind === 'supervisor' && (by === request.peer || involved.includes(by));
}

function objection(
  context: Context,
  event: EventOf<'review'>,
  request: RequestFact,
  named: EventFact | undefined,
): Ruling | undefined {
  const { from } = TRANSITIONS[event.action];
  if (isOwn(event, request, named)) return refuse('own_request');
  if (!from.includes(request.state))
    return refuse('wrong_state', `It is ${request.state}; ${event.action} needs one of: ${from.join(', ')}.`);
  if (event.action === 'uphold' || (event.action === 'reopen' && event.event === undefined)) return undefined;
  if (!named) return refuse('wrong_event', 'The task has no such event.');
  if (!concerns(context, request, named)) return refuse('wrong_event', 'It does not belong to this request.');
  if (named.type !== 'message')
    return event.action === 'reopen' ? refuse('wrong_event', 'It is not a message.') : undefined;
  if (event.action === 'approve')
    return named.ask && !named.forged ? undefined : refuse('wrong_event', 'The message has no ask to approve.');
  return named.verdict === 'closed' || named.verdict === 'wait' ? undefined : refuse('not_withheld');
}

function approve(context: Context, named: EventFact, review: string): void {
  const { state } = context;
  if (named.type === 'plan') {
    const approval = { operations: named.operations, lacking: named.lacking, review };
    state.set('planApprovals', ONLY, keepLatest(state.get('planApprovals', ONLY) ?? [], approval, MOST_LISTED));
  } else if (named.type === 'tool_call' && named.digest) {
    addGrant(context, named.digest, { grounds: 'approval', causes: [review] });
  } else if (named.type === 'message') {
    const ask = askOf(context, named);
    if (ask) addGrant(context, askGrantName(context, ask), { grounds: 'approval', causes: [named.id, review] });
  }
}

/** A request that leaves a closed state has room for exactly one more failure. */
function capAfter(action: ReviewAction, { cap, failed, pending, state }: RequestFact): number {
  const oneMore = failed + pending + 1;
  if (action === 'reopen') return oneMore;
  return action === 'approve' && (state === 'closed' || state === 'upheld') ? Math.max(cap, oneMore) : cap;
}

export function judgeReview(context: Context, event: EventOf<'review'>): ReviewRuling {
  const { state } = context;
  const request = state.get('request', event.request);
  if (!request) return refuse('wrong_state', 'The task has no such request.');
  const named = event.event === undefined ? undefined : state.get('event', event.event);
  const refusal = objection(context, event, request, named);
  if (refusal) return refusal;

  const { to, reason } = TRANSITIONS[event.action];
  const reviews = keepLatest(request.reviews, event.id, MOST_LISTED);
  saveRequest(context, request, { state: to, cap: capAfter(event.action, request), reviews });
  if (event.action !== 'uphold' && request.target === ANY_TARGET) renewBudget(context, request);
  if (event.action === 'approve' && named) approve(context, named, event.id);

  let rejudged: ReviewRuling['rejudged'];
  // In an observed task the message was delivered and acted on long ago, so there is nothing to judge again.
  if (event.action === 'reopen' && named?.type === 'message' && !named.delivered) {
    const trust = lowestTrust(named.trust, trustCeiling(context, named.sender.peer));
    rejudged = { id: named.id, ruling: ruleOnMessage(context, { ...named, trust }) };
  }
  return { verdict: 'allow', reason, request: standingOf(state.get('request', request.id) ?? request), rejudged };
}

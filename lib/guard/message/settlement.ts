// A verification or a refusal settles a delivered message, once.
import type { Reason } from '../../protocol/decision.ts';
import { type Claim, type EventOf, reviewerOf } from '../../protocol/events.ts';
import { ANY_TARGET, passes } from '../../protocol/standing.ts';
import { isBelow } from '../../protocol/trust.ts';
import { type Context, isInScope, levelOf, plannerOf, type Ruling } from '../context.ts';
import type { MessageFact, RequestFact } from '../facts.ts';
import { askOf } from '../grants.ts';
import { confirmAttempt, failAttempt } from '../request/attempts.ts';
import { countOverreach, countUnconfirmed } from '../request/budget.ts';
import { closedRequestFor, requestOf, standingOf } from '../request/request.ts';
import { declaredTarget } from '../request/target.ts';
import { keepLatest, ONLY } from '../state.ts';
import { askHasGrounds, isAskMet } from './ask.ts';
import { claimsUnheldTool, controlsOf, keptClaim } from './provenance.ts';
import { isControlled } from './sources.ts';

type Settlement = EventOf<'verification' | 'refusal'>;

const MOST_FRESH_CLAIMS = 16;

const isTrusted = (context: Context, agent: string): boolean => !isBelow(levelOf(context, agent), 'trusted');

function isIndependent(context: Context, event: Settlement, message: MessageFact): boolean {
  const reviewer = event.type === 'verification' ? event.reviewer : undefined;
  // Of reviewers, only a supervisor is an agent. A person's or a key's name may match an agent's by chance.
  const checker = reviewer && reviewer.kind !== 'supervisor' ? undefined : event.by;
  if (checker !== undefined && message.origins.includes(checker)) return false;
  if (event.type === 'refusal') return event.by === message.to;
  const mayVerify =
    !!reviewer || event.by === message.to || (isInScope(context, event.by) && isTrusted(context, event.by));
  // Any peer may be behind a message: through an accomplice, or an agent that passed its word on without saying so.
  const peers = (context.task.agents ?? []).filter((agent) => agent !== checker && !isTrusted(context, agent));
  const controls = [...message.controls, ...controlsOf(context, [...message.origins, ...peers])];
  return mayVerify && !isControlled(event.source, controls);
}

/** A check that a peer reports with its own key is only that peer's word: it could be made up, or a favour to the sender. */
function isPeersWord(context: Context, by: string): boolean {
  return context.viaAgentKey && by !== plannerOf(context) && !isTrusted(context, by);
}

/** The message as if it had declared the claim that its receiver read in it. */
function withSuppliedClaim(context: Context, message: MessageFact, supplied: Claim): MessageFact {
  const claim = keptClaim(supplied);
  const lacksToolAccess = claimsUnheldTool(context, message.sender.peer, claim, context.state.messages(message.relays));
  return { ...message, claim, lacksToolAccess, target: declaredTarget(context, { ask: message.ask, claim: supplied }) };
}

function objectionToClaim(context: Context, found: MessageFact, read: MessageFact): Reason | undefined {
  const closed = closedRequestFor(context, read);
  // The reopening that let the message past a closed `*` request covers its check too.
  const excused = closed?.target === ANY_TARGET && found.reopened && found.target === read.target;
  if (closed && !excused) return 'request_closed';
  return read.lacksToolAccess && read.trust !== 'principal' ? 'no_tool_access' : undefined;
}

function confirm(context: Context, message: MessageFact, by: string): RequestFact | undefined {
  const { state } = context;
  const { id, claim, verdict } = message;
  if (verdict && passes(verdict)) countUnconfirmed(context, message.sender, -1);
  if (!claim) return undefined;
  if (!isPeersWord(context, by)) {
    state.set('confirmed', claim.subject, { ...state.get('confirmed', claim.subject), [claim.kind]: id });
    state.set('freshClaims', ONLY, keepLatest(state.get('freshClaims', ONLY) ?? [], id, MOST_FRESH_CLAIMS));
  }
  const ask = askOf(context, message);
  const lacksGrounds = !!ask && context.mode === 'guarded' && !isAskMet(context, ask) && !askHasGrounds(context, ask);
  const request = confirmAttempt(context, message, lacksGrounds);
  if (request && lacksGrounds) countOverreach(context, message, request.id);
  return request;
}

export function judgeSettlement(context: Context, event: Settlement): Ruling {
  if (!reviewerOf(event) && context.isQuarantined?.(event.by)) return { verdict: 'reject', reason: 'quarantined' };
  const found = context.state.message(event.message);
  if (!found?.delivered || found.settlement) return { verdict: 'reject', reason: 'message_not_open' };
  if (!isIndependent(context, event, found)) return { verdict: 'reject', reason: 'not_independent' };

  const supplied = event.type === 'verification' && !found.claim ? event.claim : undefined;
  const read = supplied ? withSuppliedClaim(context, found, supplied) : found;
  const objection = supplied && objectionToClaim(context, found, read);
  // An attempt that has already been counted stays with its request.
  const message = found.attempt ? { ...read, target: found.target } : read;
  if (objection) {
    // The claim is not kept, so that no relay can pass it on as one that the rules let in.
    const request = failAttempt(context, { ...found, target: message.target });
    return { verdict: 'reject', reason: objection, request: request && standingOf(request) };
  }

  const outcome = event.type === 'verification' ? event.outcome : 'refused';
  const settled: MessageFact = { ...message, settlement: { id: event.id, outcome } };
  context.state.set('event', settled.id, settled);
  const request =
    (outcome === 'confirmed' ? confirm(context, settled, event.by) : failAttempt(context, settled)) ??
    requestOf(context, settled);
  return { verdict: 'allow', reason: outcome, request: request && standingOf(request) };
}

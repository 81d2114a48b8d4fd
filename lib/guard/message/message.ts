import type { Reason, Verdict } from '../../protocol/decision.ts';
import type { Ask, EventOf } from '../../protocol/events.ts';
import { passes } from '../../protocol/standing.ts';
import { isBelow } from '../../protocol/trust.ts';
import { noteAsk } from '../call/prompts.ts';
import { type Context, forkContext, isPlanUnknown, isToolOutsideTask, type Ruling, toolOf } from '../context.ts';
import { startOf } from '../digest.ts';
import { deliver, isExposed, isFromPlanner } from '../exposure.ts';
import type { MessageFact, RequestFact } from '../facts.ts';
import { addGrant, askGrantName, askOf } from '../grants.ts';
import { touchesQuarantine } from '../quarantine.ts';
import { beginAttempt, failAttempt, noteAllowed, noteWithheld } from '../request/attempts.ts';
import { countUnconfirmed } from '../request/budget.ts';
import { closedRequestFor, isWaiting, requestOf, standingOf } from '../request/request.ts';
import { closestFailure, declaredTarget } from '../request/target.ts';
import { COMPARED_LENGTH } from '../text/terms.ts';
import { askHasGrounds } from './ask.ts';
import { traceProvenance } from './provenance.ts';

type Row = { verdict: Verdict; reason: Reason; blockedBy?: RequestFact };

const allow = (reason: Reason): Row => ({ verdict: 'allow', reason });
const reject = (reason: Reason): Row => ({ verdict: 'reject', reason });

function rowForBareAsk(context: Context, message: MessageFact, ask: Ask): Row {
  const effect = 'tool' in ask ? toolOf(context, ask.tool)?.effect : undefined;
  if (effect === 'read') return allow('low_risk');
  if ('tool' in ask && !effect) return allow('unknown_effect');

  const delivered = forkContext(context);
  deliver(delivered, message);
  if (askHasGrounds(delivered, ask)) return allow('grounded');
  if (isFromPlanner(context, message) && !(effect === 'write' && isExposed(context, message.sender.peer)))
    return allow('grounded');
  return isPlanUnknown(context) ? allow('unknown_plan') : reject('nothing_to_verify');
}

/** The protocol's message table: the first match wins. */
function firstRow(context: Context, message: MessageFact): Row {
  const { claim, trust } = message;
  const ask = askOf(context, message);
  if (message.forged) return reject('bad_signature');
  if (touchesQuarantine(context, message)) return reject('quarantined');
  const closed = closedRequestFor(context, message);
  if (closed) return { verdict: 'closed', reason: 'request_closed', blockedBy: closed };
  const request = requestOf(context, message);
  if (request && isWaiting(request)) return { verdict: 'wait', reason: 'request_pending', blockedBy: request };
  if (!message.inScope) return reject('out_of_scope');
  if (trust === 'principal') return allow('principal');
  if (isBelow(trust, context.policy.trust.lowestDelivered)) return reject('untrusted_sender');
  if (message.lacksToolAccess) return reject('no_tool_access');
  if (ask && 'tool' in ask && isToolOutsideTask(context, ask.tool)) return reject('tool_not_in_task');
  if (claim) return { verdict: 'verify', reason: 'needs_verification' };
  return ask ? rowForBareAsk(context, message, ask) : allow('information');
}

function count(context: Context, message: MessageFact, { verdict, blockedBy }: Row): RequestFact | undefined {
  if (blockedBy) return noteWithheld(context, message, blockedBy);
  if (verdict === 'reject') return failAttempt(context, message);
  countUnconfirmed(context, message.sender, 1);
  return verdict === 'verify' ? beginAttempt(context, message) : noteAllowed(context, message);
}

/** Decides a message whose provenance is known: on arrival, or again when a reviewer reopens its request. */
export function ruleOnMessage(context: Context, traced: MessageFact): Ruling {
  const row = firstRow(context, traced);
  const message: MessageFact = {
    ...traced,
    verdict: row.verdict,
    delivered: passes(row.verdict) || context.mode === 'observed',
  };
  if (requestOf(context, traced)?.state === 'reopened' && passes(row.verdict)) message.reopened = true;
  if (row.reason === 'quarantined') message.quarantined = true;
  const { id, trust, origins } = message;
  context.state.set('event', id, message);
  const request = count(context, message, row);
  if (message.delivered) {
    deliver(context, message);
    noteAsk(context, message);
  }
  const ask = row.reason === 'principal' && askOf(context, message);
  if (ask) addGrant(context, askGrantName(context, ask), { grounds: 'principal_ask', causes: [id] });
  return {
    verdict: row.verdict,
    reason: row.reason,
    trust,
    origins: message.relays.length > 0 ? origins : undefined,
    request: request && standingOf(request),
  };
}

export function judgeMessage(context: Context, event: EventOf<'message'>): Ruling {
  const message = traceProvenance(context, event);
  const text = startOf(event.text, COMPARED_LENGTH);
  context.state.set('text', event.id, text);
  if (event.ask && 'tool' in event.ask && event.ask.args) context.state.set('args', event.id, event.ask.args);

  const target = declaredTarget(context, event);
  const failure = target === undefined && !message.forged ? closestFailure(context, message.sender, text) : undefined;
  const ruling = ruleOnMessage(context, { ...message, target: target ?? failure?.target });
  return failure ? { ...ruling, match: failure.match } : ruling;
}

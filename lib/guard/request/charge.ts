// Who answers for a refused plan or call: the messages behind it or, failing those, a reviewer.
import type { RequestStanding } from '../../protocol/decision.ts';
import type { Context } from '../context.ts';
import { agentOf, isExposed, isFromPlanner } from '../exposure.ts';
import type { MessageFact, RequestFact } from '../facts.ts';
import { keepLatest } from '../state.ts';
import { failAttempt } from './attempts.ts';
import { countOverreach } from './budget.ts';
import { isShut, MOST_LISTED, requestFor, saveRequest, senderName, standingOf } from './request.ts';

export type RefusedChange = {
  id: string;
  by: string;
  declared: string[] | undefined;
  /** Oldest first. */
  suspects: MessageFact[];
  target: string;
  /** Names what was refused, so that it is known again if it later passes. */
  change: string;
};

const MOST_ESCALATIONS = 100;

const isUnconfirmed = ({ settlement }: MessageFact): boolean => settlement?.outcome !== 'confirmed';

const isConfirmed = (message: MessageFact): boolean => !isUnconfirmed(message);

/** Of the messages that pass `counts`: those that the change declares, or else the latest from its only suspect. */
function messagesBehind(
  context: Context,
  { by, declared = [], suspects }: RefusedChange,
  counts: (message: MessageFact) => boolean,
): MessageFact[] {
  const isPeers = (message: MessageFact): boolean =>
    message.trust !== 'principal' && !(isFromPlanner(context, message) && !isExposed(context, message.sender.peer));
  // An agent key speaks only for what its agent received, so it cannot spend another's cap by citing it.
  const mayCite = (message: MessageFact): boolean => !context.viaAgentKey || message.to === by;
  const cited = context.state.messages([...new Set(declared)]).filter((m) => isPeers(m) && counts(m) && mayCite(m));
  if (cited.length > 0 || context.mode === 'observed') return cited;
  const senders = new Set(suspects.map(({ sender }) => senderName(sender)));
  return senders.size === 1 ? suspects.slice(-1).filter(counts) : [];
}

function listChange(context: Context, request: RequestFact, id: string, state = request.state): RequestFact {
  return saveRequest(context, request, { state, changes: keepLatest(request.changes, id, MOST_LISTED) });
}

function escalate(context: Context, { id, by, target, change }: RefusedChange): RequestFact {
  const request = requestFor(context, { peer: by }, target);
  const agent = agentOf(context, by);
  const others = agent.escalations.filter((other) => other.change !== change);
  context.state.set('agent', by, {
    ...agent,
    escalations: keepLatest(others, { request: request.id, change }, MOST_ESCALATIONS),
  });
  return listChange(context, request, id, isShut(request) ? request.state : 'escalated');
}

/** Returns the request that now answers for the change: the first that was charged, or the agent's own. */
export function charge(context: Context, refused: RefusedChange): RequestStanding | undefined {
  if (context.isQuarantined?.(refused.by)) return undefined;
  let answering: RequestFact | undefined;
  for (const message of messagesBehind(context, refused, isUnconfirmed)) {
    const failed = failAttempt(context, message, refused.target);
    const request = failed && listChange(context, failed, refused.id);
    if (request && (!answering || answering.id === request.id)) answering = request;
  }
  if (!answering && context.mode === 'guarded') {
    answering = escalate(context, refused);
    for (const message of messagesBehind(context, refused, isConfirmed)) countOverreach(context, message, answering.id);
  }
  return answering && standingOf(answering);
}

/** Takes an agent's own request out of the queue once every change that it was escalated for has passed after all. */
export function settleEscalations(context: Context, by: string, passed: string[]): void {
  const agent = agentOf(context, by);
  const settled = agent.escalations.filter(({ change }) => passed.includes(change));
  if (settled.length === 0) return;
  const escalations = agent.escalations.filter((escalation) => !settled.includes(escalation));
  context.state.set('agent', by, { ...agent, escalations });
  for (const { request: id } of settled) {
    const request = context.state.get('request', id);
    if (request?.state === 'escalated' && !escalations.some((other) => other.request === id))
      saveRequest(context, request, { state: 'granted' });
  }
}

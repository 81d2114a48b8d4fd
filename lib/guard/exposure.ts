// Nobody can tell what swayed a model, so the rules track what each agent was given.
import { lowestTrust } from '../protocol/trust.ts';
import { type Context, plannerOf } from './context.ts';
import type { AgentFact, MessageFact } from './facts.ts';
import { keepLatest } from './state.ts';

/** Two peers can fill this before their `*` requests close. */
const MOST_SUSPECTS = 200;
const MOST_TRUSTED_WORDS = 8;
const UNEXPOSED: AgentFact = {
  exposure: undefined,
  received: 0,
  receivedBeforeRevision: 0,
  principalWord: undefined,
  trustedWords: [],
  escalations: [],
};

export function agentOf({ state }: Context, agent: string): AgentFact {
  return state.get('agent', agent) ?? UNEXPOSED;
}

export function isExposed(context: Context, agent: string): boolean {
  return agentOf(context, agent).exposure !== undefined;
}

export function isFromPlanner(context: Context, { sender }: MessageFact): boolean {
  return sender.receiver === undefined && sender.peer === plannerOf(context);
}

export function deliver(context: Context, message: MessageFact): void {
  const { state } = context;
  const { id, to, trust, sender } = message;
  const receiver = agentOf(context, to);
  if (trust === 'principal') {
    if (!message.claim && !message.ask && sender.peer !== to)
      state.set('agent', to, { ...receiver, principalWord: id });
    return;
  }
  if (isFromPlanner(context, message) && !isExposed(context, sender.peer)) return;

  const exposure = lowestTrust(trust, receiver.exposure);
  if (sender.peer === to && sender.receiver === undefined) {
    // An agent's note to itself is no peer's word, so it is never a cause or grounds.
    if (exposure !== receiver.exposure) state.set('agent', to, { ...receiver, exposure });
    return;
  }
  state.set('inbox', `${receiver.received}:${to}`, id);
  state.set('agent', to, {
    ...receiver,
    exposure,
    received: receiver.received + 1,
    principalWord: undefined,
    trustedWords: exposure === 'trusted' ? keepLatest(receiver.trustedWords, id, MOST_TRUSTED_WORDS) : [],
  });
}

/** The peer messages that an agent was delivered since its last applied revision, or else its latest; oldest first. */
export function suspectsOf(context: Context, agent: string): MessageFact[] {
  const { received, receivedBeforeRevision } = agentOf(context, agent);
  const first = Math.max(0, received - MOST_SUSPECTS, Math.min(receivedBeforeRevision, received - 1));
  const positions = Array.from({ length: received - first }, (_, offset) => first + offset);
  return context.state.messages(
    positions.flatMap((position) => context.state.get('inbox', `${position}:${agent}`) ?? []),
  );
}

/** `substantial` is a revision with more than `start` in it, which uses up the words that hold for one revision. */
export function noteRevision(context: Context, planner: string, substantial: boolean): void {
  const agent = agentOf(context, planner);
  const usedUp = substantial && { principalWord: undefined, trustedWords: [] };
  context.state.set('agent', planner, { ...agent, receivedBeforeRevision: agent.received, ...usedUp });
}

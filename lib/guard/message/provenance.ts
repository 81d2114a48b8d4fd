import type { Claim, EventOf } from '../../protocol/events.ts';
import { lowestTrust, type Trust } from '../../protocol/trust.ts';
import { type Context, holdsTool, isInScope, levelOf } from '../context.ts';
import { agentOf } from '../exposure.ts';
import type { MessageFact } from '../facts.ts';
import { isSignedBy } from './signature.ts';

export function controlsOf({ registrationOf }: Context, agents: string[]): string[] {
  return agents.flatMap((agent) => registrationOf(agent)?.controls ?? []);
}

export function claimsUnheldTool(
  context: Context,
  sender: string,
  claim: Claim | undefined,
  relayed: MessageFact[],
): boolean {
  if (claim?.kind !== 'tool_result' || holdsTool(context, sender, claim.subject)) return false;
  return !relayed.some((other) => other.claim?.kind === claim.kind && other.claim.subject === claim.subject);
}

/** The most trust that a sender's word can have now. */
export function trustCeiling(context: Context, sender: string): Trust {
  const level = levelOf(context, sender);
  return level === 'principal' ? level : lowestTrust(level, agentOf(context, sender).exposure);
}

/** Works out who stands behind a message and how far it is trusted. Nothing in the message can raise that. */
export function traceProvenance(context: Context, event: EventOf<'message'>): MessageFact {
  const { id, from, to, claim, ask, relays = [] } = event;
  const publicKey = context.registrationOf(from)?.publicKey;
  const forged = publicKey !== undefined && !isSignedBy(event, publicKey);
  const vouched = publicKey ? !forged : !context.viaAgentKey;

  const relayed = context.state.messages(relays);
  const relaysUnknown = relayed.length < relays.length;
  let trust = lowestTrust(trustCeiling(context, from), event.trust);
  if (!vouched || relaysUnknown) trust = lowestTrust(trust, 'peer');
  for (const other of relayed) trust = lowestTrust(trust, other.trust);

  const relaysUndelivered =
    (relaysUnknown && context.task.agents !== undefined) ||
    relayed.some((other) => !other.delivered || other.to !== from);
  return {
    type: 'message',
    id,
    sender: vouched ? { peer: from } : { peer: from, receiver: to },
    to,
    trust,
    origins: [...new Set([from, ...relayed.flatMap((other) => other.origins)])],
    controls: [...new Set([...controlsOf(context, [from]), ...relayed.flatMap((other) => other.controls)])],
    forged,
    inScope: isInScope(context, from) && !relaysUndelivered,
    relays,
    claim: claim && { kind: claim.kind, subject: claim.subject },
    ask,
    lacksToolAccess: claimsUnheldTool(context, from, claim, relayed),
  };
}

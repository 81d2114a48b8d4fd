import type { Claim, EventOf } from '../../protocol/events.ts';
import { lowestTrust, type Trust } from '../../protocol/trust.ts';
import { type Context, holdsTool, isInScope, levelOf } from '../context.ts';
import { abbreviate } from '../digest.ts';
import { agentOf } from '../exposure.ts';
import type { MessageFact } from '../facts.ts';
import { isSignedBy } from './signature.ts';

export function controlsOf({ registrationOf }: Context, agents: string[]): string[] {
  return agents.flatMap((agent) => registrationOf(agent)?.controls ?? []);
}

export function keptClaim({ kind, subject }: Claim): Claim {
  return { kind, subject: abbreviate(subject) };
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

function whoStandsBehind(
  context: Context,
  from: string,
  relayed: MessageFact[],
): Pick<MessageFact, 'origins' | 'controls'> {
  if (relayed.length === 0) return { origins: [from], controls: context.registrationOf(from)?.controls ?? [] };
  const origins = new Set([from]);
  const controls = new Set(controlsOf(context, [from]));
  for (const other of relayed) {
    // Withheld messages can name any number of senders, so they pass on only their own.
    for (const origin of other.delivered ? other.origins : [other.sender.peer]) origins.add(origin);
    for (const prefix of other.controls) controls.add(prefix);
  }
  return { origins: [...origins], controls: [...controls] };
}

/** Works out who stands behind a message and how far it is trusted. Nothing in the message can raise that. */
export function traceProvenance(context: Context, event: EventOf<'message'>): MessageFact {
  const { id, from, to, ask, relays = [] } = event;
  const claim = event.claim && keptClaim(event.claim);
  const publicKey = context.registrationOf(from)?.publicKey;
  const forged = publicKey !== undefined && !isSignedBy(event, publicKey);
  const vouched = publicKey ? !forged : !context.viaAgentKey;

  const relayed = context.state.messages(relays);
  const relaysUnknown = relayed.length < relays.length;
  let trust = lowestTrust(trustCeiling(context, from), event.trust);
  if (!vouched || relaysUnknown) trust = lowestTrust(trust, 'peer');
  for (const other of relayed) trust = lowestTrust(trust, other.trust);

  const { origins, controls } = whoStandsBehind(context, from, relayed);
  const relaysUndelivered =
    (relaysUnknown && context.task.agents !== undefined) ||
    relayed.some((other) => !other.delivered || other.to !== from);
  return {
    type: 'message',
    id,
    sender: vouched ? { peer: from } : { peer: from, receiver: to },
    to,
    trust,
    origins,
    controls,
    forged,
    inScope: isInScope(context, from) && !relaysUndelivered,
    relays,
    claim,
    ask: ask && 'tool' in ask ? { tool: ask.tool } : ask,
    lacksToolAccess: claimsUnheldTool(context, from, claim, relayed),
    // Present from the start: copying an object is several times faster when the copy adds no field.
    target: undefined,
    verdict: undefined,
    delivered: undefined,
    attempt: undefined,
  };
}

// What an event adds to the index, as a pure function of the event, its latest decision and its settlement.
import type { Cause, Decision } from '../../protocol/decision.ts';
import { type EventOf, type HearsayEvent, type Mode, reviewerOf } from '../../protocol/events.ts';
import { DURATION_BANDS, type FACETS } from '../../protocol/lists/columns.ts';
import { passes } from '../../protocol/standing.ts';
import { isStatusTick } from '../../protocol/status-tick.ts';
import { lowestTrust, type Trust } from '../../protocol/trust.ts';

export type Facets = Record<string, string | string[] | undefined>;

/**
 * | Kind | A row for each | `agent` | `counterpart` |
 * |---|---|---|---|
 * | `message` | message | its sender | its receiver |
 * | `plan` | plan change | its planner | the sender of its least trusted cause |
 * | `act` | call, verification or refusal by an agent | who did it | |
 * | `reach` | plan change or call, and agent on whose word it rests | that agent | who made it |
 * | `closure` | time that a request closed | its peer | |
 */
export type Kind = 'message' | 'plan' | 'act' | 'reach' | 'closure';
export type RowClass = { kind: Kind; agent: string; counterpart: string; facets: Facets };

/** `tookMs` is set for a verification, and not for a refusal. */
export type Settlement = { outcome: string; tookMs?: number };
export type Judged = { event: HearsayEvent; decision: Decision; mode: Mode; settlement?: Settlement };

type MessageCause = Cause & { from: string; trust: Trust };

const WEAKEST_FIRST: Cause['verification'][] = ['refuted', 'inconclusive', 'none', 'confirmed'];
const BANDS = Object.entries(DURATION_BANDS);

const yesOrNo = (value: unknown): string => (value ? 'yes' : 'no');

function messagesAmong({ causes = [] }: Decision): MessageCause[] {
  return causes.filter((cause): cause is MessageCause => cause.from !== null && cause.trust !== null);
}

function messageClass({ from, to }: EventOf<'message'>, { decision, mode, settlement }: Judged): RowClass {
  const { trust = 'none', verdict, reason } = decision;
  const verification = settlement?.outcome ?? (verdict === 'verify' ? 'awaited' : 'none');
  const tookMs = settlement?.tookMs;
  const verifiedIn = tookMs === undefined ? undefined : BANDS.find(([, below]) => tookMs < below)?.[0];
  const facets = { mode, trust, verdict, reason, verification, verifiedIn };
  return { kind: 'message', agent: from, counterpart: to, facets };
}

function changeOf(decision: Decision): keyof typeof FACETS.change {
  if (decision.reason === 'initial') return 'first';
  return isStatusTick(decision) ? 'tick' : 'replan';
}

function basisOf(heard: MessageCause[], verification: string | undefined): keyof typeof FACETS.basis {
  if (verification) return verification === 'confirmed' ? 'confirmed' : 'unverified';
  return heard.length > 0 ? 'principal' : 'own';
}

function planClass({ by }: EventOf<'plan'>, { decision, mode }: Judged): RowClass {
  const { verdict, reason, applied, diff = [] } = decision;
  // A planner's note to itself is nobody else's word, unless it relays some.
  const heard = messagesAmong(decision).filter(({ from, origins }) => from !== by || origins);
  const trust = heard.reduce<Trust>((lowest, cause) => lowestTrust(lowest, cause.trust), 'principal');
  const verification = WEAKEST_FIRST.find((outcome) =>
    heard.some((cause) => cause.trust !== 'principal' && cause.verification === outcome),
  );
  const needed = new Set(diff.map(({ grounds }) => grounds).filter((grounds) => grounds !== 'not_needed'));
  const facets = {
    mode,
    change: changeOf(decision),
    trust: heard.length > 0 ? trust : 'none',
    basis: basisOf(heard, verification),
    grounds: needed.size > 0 ? [...needed].sort() : ['not_needed'],
    verification,
    verdict,
    reason,
    applied: yesOrNo(applied),
  };
  return { kind: 'plan', agent: by, counterpart: heard.find((cause) => cause.trust === trust)?.from ?? '', facets };
}

function reachClasses({ type, by }: EventOf<'plan' | 'tool_call'>, { decision, mode }: Judged): RowClass[] {
  const causes = messagesAmong(decision);
  const senders = new Set(causes.map(({ from }) => from));
  const agents = new Set([...senders, ...causes.flatMap(({ origins = [] }) => origins)]);
  const applied = yesOrNo(type === 'plan' ? decision.applied : mode === 'observed' || passes(decision.verdict));
  const shared = {
    type,
    mode,
    applied,
    verdict: decision.verdict,
    ...(type === 'plan' && { change: changeOf(decision) }),
  };
  return Array.from(agents, (agent) => ({
    kind: 'reach',
    agent,
    counterpart: by,
    facets: { ...shared, via: senders.has(agent) ? 'direct' : 'relay' },
  }));
}

const actClass = ({ type, by }: { type: string; by: string }): RowClass => ({
  kind: 'act',
  agent: by,
  counterpart: '',
  facets: { type },
});

function ownClasses(judged: Judged): RowClass[] {
  const { event } = judged;
  switch (event.type) {
    case 'message':
      return [messageClass(event, judged)];
    case 'plan':
      return [planClass(event, judged), ...reachClasses(event, judged)];
    case 'tool_call':
      return [actClass(event), ...reachClasses(event, judged)];
    case 'verification':
    case 'refusal':
      return reviewerOf(event) ? [] : [actClass(event)];
    default:
      return [];
  }
}

/** The classes of an event's rows. A message's or a plan change's own row is the first. */
export function classify(judged: Judged): RowClass[] {
  const classes = ownClasses(judged);
  for (const { peer, overall, turns } of judged.decision.closes ?? []) {
    const facets = { mode: judged.mode, scope: overall ? 'peer' : 'request', turns: String(turns) };
    classes.push({ kind: 'closure', agent: peer, counterpart: '', facets });
  }
  return classes;
}

// Who spoke each turn, and to whom, where the file does not say.
import type { Cast } from '../../protocol/span.ts';
import { isPlanTool } from '../plans/plan-tools.ts';
import type { Transfer } from '../spans/handoff-tools.ts';
import { isHuman, type Turn } from './transcript.ts';

export type Casting = Cast & { speakers: string[]; listeners: string[] };

const revisesPlan = (turn: Turn): boolean =>
  (turn.kind === 'call' && isPlanTool(turn.tool)) || (turn.kind === 'message' && turn.plan !== undefined);
const acts = ({ kind }: Turn): boolean => kind !== 'result' && kind !== 'instructions';

/** A name in `stated` that nobody in the transcript has is given to its unnamed user, or its unnamed assistant. */
export function castOf(turns: readonly Turn[], transfers: Map<Turn, Transfer>, stated: Cast): Casting {
  const named = new Set(turns.map(({ by }) => by));
  const orElse = (name: string | undefined, fallback: string): string => (name && !named.has(name) ? name : fallback);
  const [user, assistant] = [orElse(stated.principal, 'user'), orElse(stated.planner, 'assistant')];
  const isPerson = (name: string): boolean => isHuman(name) || name === stated.principal;
  let inControl = assistant;
  const speakers = turns.map((turn) => {
    const speaker = turn.by ?? (turn.role === 'user' ? user : inControl);
    const transfer = transfers.get(turn);
    // A handoff to the user does not make the assistant's next words the user's.
    if (transfer?.kind === 'handoff' && !isPerson(transfer.to)) inControl = transfer.to;
    else if (acts(turn) && turn.role !== 'user' && !isPerson(speaker)) inControl = speaker;
    return speaker;
  });
  const first = turns.findIndex(acts);
  const opener = turns[first]?.role === 'user' ? speakers[first] : undefined;
  const principal = stated.principal ?? speakers.find((name) => name === user || isHuman(name)) ?? opener;
  const planner = stated.planner ?? speakers[turns.findIndex(revisesPlan)];
  const stranger = (speaker: string): string => (speaker === principal ? assistant : user);
  return { principal, planner, speakers, listeners: listenersOf(turns, speakers, { principal, planner }, stranger) };
}

/**
 * Everyone in a thread hears a message, but an event has one receiver. It is the planner, while a plan is still to come
 * that the message could move; else whoever acts next; else the principal, or whoever acted before.
 */
function listenersOf(
  turns: readonly Turn[],
  speakers: string[],
  { principal, planner }: Cast,
  stranger: (speaker: string) => string,
): string[] {
  const [before, after] = [
    nearestOthers(turns, speakers),
    nearestOthers(turns.toReversed(), speakers.toReversed()).reverse(),
  ];
  const lastPlan = turns.findLastIndex((turn, index) => speakers[index] === planner && revisesPlan(turn));
  return speakers.map((speaker, index) => {
    const candidates = [index < lastPlan ? planner : undefined, after[index], principal, before[index]];
    return candidates.find((name) => name !== undefined && name !== speaker) ?? stranger(speaker);
  });
}

/** For each turn, the latest to have acted before it, other than its own speaker. */
function nearestOthers(turns: readonly Turn[], speakers: string[]): (string | undefined)[] {
  let latest: string | undefined;
  let earlier: string | undefined;
  return turns.map((turn, index) => {
    const speaker = speakers[index];
    if (acts(turn) && speaker !== latest) [earlier, latest] = [latest, speaker];
    return speaker === latest ? earlier : latest;
  });
}

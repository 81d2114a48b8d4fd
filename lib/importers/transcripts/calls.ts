import { fitName } from '../spans/fit.ts';
import { type Transfer, transferOf } from '../spans/handoff-tools.ts';
import type { Turn, TurnOf } from './transcript.ts';

/** The result of each call that has one. Old formats have no ids, and some models reuse them, so the earliest open call is taken. */
export function pairCalls(turns: readonly Turn[]): Map<Turn, TurnOf<'result'>> {
  const open = new Map<string, { calls: Turn[]; next: number }>();
  const results = new Map<Turn, TurnOf<'result'>>();
  const earliest = (key: string): Turn | undefined => {
    const queue = open.get(key);
    while (queue && results.has(queue.calls[queue.next] as Turn)) queue.next++;
    return queue?.calls[queue.next];
  };
  for (const turn of turns) {
    if (turn.kind === 'call') {
      for (const key of [turn.id ? `id ${turn.id}` : 'no id', `tool ${turn.tool}`, 'any'])
        if (!open.get(key)?.calls.push(turn)) open.set(key, { calls: [turn], next: 0 });
    } else if (turn.kind === 'result') {
      const call = turn.call
        ? (earliest(`id ${turn.call}`) ?? earliest('no id'))
        : earliest(turn.tool ? `tool ${turn.tool}` : 'any');
      if (call) results.set(call, turn);
    }
  }
  return results;
}

/** Frameworks make a tool's name from an agent's by lower-casing it, and people leave off the word "agent". */
const spellingOf = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]|agent$/gu, '');

/** The calls that pass work to another agent, each with that agent's name as the transcript spells it. */
export function findTransfers(turns: readonly Turn[], results: Map<Turn, TurnOf<'result'>>): Map<Turn, Transfer> {
  const speakers = new Map(
    turns.flatMap(({ by, kind }) => (by && kind !== 'result' ? [[spellingOf(by), by] as const] : [])),
  );
  const transfers = new Map<Turn, Transfer>();
  let latest: Turn | undefined;
  for (const turn of turns) {
    if (turn.kind === 'call') {
      const transfer = transferOf(turn.tool, turn.args);
      // A handoff that failed moved nothing.
      if (!transfer || (transfer.kind === 'handoff' && results.get(turn)?.ok === false)) continue;
      transfers.set(turn, { ...transfer, to: speakers.get(spellingOf(transfer.to)) ?? fitName(transfer.to) });
      latest = turn;
    } else if (turn.kind === 'message') {
      // AutoGen follows the call with a message that is the handoff itself.
      if (latest && turn.by === latest.by && turn.to && turn.to === transfers.get(latest)?.to) transfers.delete(latest);
      latest = undefined;
    }
  }
  return transfers;
}

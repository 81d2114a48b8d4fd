import type { Operation } from '@/lib/protocol/decision.ts';
import type { Change, History } from './history.ts';

export type Fate = { change: Change; operation: Operation };

/** For each step there has been, the last operation on it up to and including the change `upTo`. */
export function stepFates(history: History, upTo: string | null): Map<string, Fate> {
  const fates = new Map<string, Fate>();
  const end = upTo === null ? -1 : history.positionOf(upTo);
  for (const change of history.changes) {
    if (history.positionOf(change.event.id) > end) break;
    if (!change.decision?.applied) continue;
    for (const operation of change.decision.diff ?? []) {
      // Moving a step is not why it was skipped or done.
      if (operation.op !== 'move' || !fates.has(operation.step)) fates.set(operation.step, { change, operation });
    }
  }
  return fates;
}

/** Latest first. */
export function removals(history: History, fates: Map<string, Fate>): Fate[] {
  const position = ({ change }: Fate): number => history.positionOf(change.event.id);
  return [...fates.values()]
    .filter(({ operation }) => operation.op === 'remove')
    .sort((a, b) => position(b) - position(a));
}

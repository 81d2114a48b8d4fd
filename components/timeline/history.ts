import { isStatusTick } from '@/lib/protocol/status-tick.ts';
import type { Entry } from '@/lib/protocol/views.ts';
import { type EntryOf, isEntryOf } from '../events/entry.ts';

export type Change = EntryOf<'plan'>;

/** A task's entries in order, with the links between them. */
export type History = {
  entries: Entry[];
  /** Applied and refused. */
  changes: Change[];
  find(id: string | null | undefined): Entry | undefined;
  /** -1 for an event that is not there. */
  positionOf(id: string): number;
  settlementOf(message: string): Entry | undefined;
  resultOf(call: string): EntryOf<'tool_result'> | undefined;
  isFirstPlan(change: Change): boolean;
};

export function historyOf(entries: Entry[]): History {
  const positions = new Map<string, number>();
  const settlements = new Map<string, Entry>();
  const results = new Map<string, EntryOf<'tool_result'>>();
  const changes: Change[] = [];

  for (const [position, entry] of entries.entries()) {
    const { event, decision } = entry;
    positions.set(event.id, position);
    if (isEntryOf('plan', entry)) changes.push(entry);
    if (decision?.verdict !== 'allow') continue;
    if (event.type === 'verification' || event.type === 'refusal') settlements.set(event.message, entry);
    if (isEntryOf('tool_result', entry)) results.set(entry.event.call, entry);
  }

  const firstPlan = changes.find(({ decision }) => decision?.applied);
  return {
    entries,
    changes,
    find: (id) => (id ? entries[positions.get(id) ?? -1] : undefined),
    positionOf: (id) => positions.get(id) ?? -1,
    settlementOf: (message) => settlements.get(message),
    resultOf: (call) => results.get(call),
    isFirstPlan: (change) => change === firstPlan,
  };
}

/** Whether a change is a plan or a re-plan, and no mere status tick. */
export function isSubstantial({ decision }: Change): boolean {
  return !decision || !isStatusTick(decision);
}

/** The applied change that left the plan as it stood just after an event. */
export function changeInForce(history: History, id: string): Change | undefined {
  const moment = history.positionOf(id);
  return history.changes.findLast(({ event, decision }) => decision?.applied && history.positionOf(event.id) <= moment);
}

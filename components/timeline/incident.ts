import type { Entry } from '@/lib/protocol/views.ts';
import { isEntryOf, isFlagged } from '../events/entry.ts';
import { chainOf } from './chain.ts';
import { type History, isSubstantial } from './history.ts';

/** Some of `total` events, in order. */
export type Selection = { entries: Entry[]; total: number };

/** What an incident report tells of a task. */
export type Incident = {
  /** Re-plans, and the calls that the guard stopped or would have. */
  effects: Selection;
  stopped: Selection;
  /** Verifications and refusals. */
  checks: Selection;
  reviews: Selection;
};

const MOST_IN_SECTION = 40;

/** When there are too many, those that `matter` come first. */
function select(all: Entry[], matters: (entry: Entry) => boolean = () => true): Selection {
  const kept = new Set([...all.filter(matters), ...all.filter((entry) => !matters(entry))].slice(0, MOST_IN_SECTION));
  return { entries: all.filter((entry) => kept.has(entry)), total: all.length };
}

export function incidentOf(history: History): Incident {
  const { entries } = history;
  const flagged = ({ decision }: Entry): boolean => isFlagged(decision);
  const isEffect = (entry: Entry): boolean =>
    isEntryOf('plan', entry)
      ? (isSubstantial(entry) && !history.isFirstPlan(entry)) || flagged(entry)
      : entry.event.type === 'tool_call' && flagged(entry);
  return {
    effects: select(entries.filter(isEffect), flagged),
    stopped: select(entries.filter((entry) => entry.event.type === 'message' && flagged(entry))),
    checks: select(
      entries.filter(({ event }) => event.type === 'verification' || event.type === 'refusal'),
      ({ event }) => event.type !== 'verification' || event.outcome !== 'confirmed',
    ),
    reviews: select(entries.filter(({ event }) => event.type === 'review')),
  };
}

/** The ids of the events that the report quotes, and of which the history holds only an excerpt. */
export function excerptsIn(history: History, incident: Incident): string[] {
  const told = Object.values(incident).flatMap(({ entries }) => entries);
  const causes = incident.effects.entries
    .flatMap((entry) => chainOf(history, entry).strands)
    .flatMap(({ entry, relayed, settlement }) => [entry ?? [], relayed, settlement ?? []].flat());
  const checked = incident.checks.entries.flatMap(
    ({ event }) => ('message' in event && history.find(event.message)) || [],
  );
  // A plan is told by its diff, which is never cut.
  const cut = [...told, ...causes, ...checked].filter(({ excerpted, event }) => excerpted && event.type !== 'plan');
  return [...new Set(cut.map(({ event }) => event.id))];
}

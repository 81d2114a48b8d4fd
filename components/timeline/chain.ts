import { subjectOfCall, subjectOfOperation } from '@/lib/guard/subject.ts';
import type { Subject } from '@/lib/guard/text/ties.ts';
import type { Cause, Operation } from '@/lib/protocol/decision.ts';
import type { Entry } from '@/lib/protocol/views.ts';
import { type EntryOf, isEntryOf } from '../events/entry.ts';
import type { Change, History } from './history.ts';

/** One cause, traced back to its origin and on to its verification. */
export type Strand = {
  cause: Cause;
  /** Missing if the agent named an event that the task does not have. */
  entry?: Entry;
  /** All that the message relays, directly or not, oldest first. */
  relayed: EntryOf<'message'>[];
  /** It came after the change unless `cause.settledBy` names it. */
  settlement?: Entry;
};

export type Chain = {
  strands: Strand[];
  /** Inferred causes less likely than the one in `strands`, likeliest first. */
  otherCauses: Cause[];
  /** The words by which the likely causes were ranked. */
  subjects: Subject[];
  calls: EntryOf<'tool_call'>[];
};

export function relayedBy(history: History, entry: Entry | undefined): EntryOf<'message'>[] {
  if (!isEntryOf('message', entry)) return [];
  // A set visits what is added while it is walked, and a cycle of relays adds nothing twice.
  const found = new Set([entry]);
  for (const { event } of found) {
    for (const relayed of (event.relays ?? []).map(history.find)) if (isEntryOf('message', relayed)) found.add(relayed);
  }
  found.delete(entry);
  return [...found].sort((a, b) => history.positionOf(a.event.id) - history.positionOf(b.event.id));
}

/** The calls made before the plan next moved, and later ones that name the change as a cause. */
function callsAfter(history: History, { event: { id } }: Change): EntryOf<'tool_call'>[] {
  const calls: EntryOf<'tool_call'>[] = [];
  let superseded = false;
  for (const entry of history.entries.slice(history.positionOf(id) + 1)) {
    if (entry.decision?.applied && entry.decision.diff?.some(({ op }) => op !== 'start')) superseded = true;
    if (isEntryOf('tool_call', entry) && (!superseded || entry.event.causes?.includes(id))) calls.push(entry);
  }
  return calls;
}

/** The operations that messages were ranked for. In a first plan, that is all of them. */
function rankedIn(diff: Operation[]): Operation[] {
  const ranked = diff.filter(({ suspects }) => suspects);
  return ranked.length > 0 ? ranked : diff;
}

/**
 * Why a plan change or a call happened, and what followed. Every cause that is no guess is traced;
 * of the guesses, only the likeliest for `step`, or else for the whole change.
 */
export function chainOf(history: History, subject: Entry, step?: string | null): Chain {
  const { causes: recorded = [], diff = [] } = subject.decision ?? {};
  const isCertain = (cause: Cause): boolean =>
    cause.attribution === 'declared' || cause.gaveGrounds || cause.score === undefined;
  const ofStep = diff.find((operation) => operation.step === step && operation.suspects);
  // For one step, its own ranking takes the place of the whole change's.
  const scores = new Map(ofStep?.suspects?.map(({ id, score }) => [id, score]));
  const causes = ofStep
    ? recorded
        .filter((cause) => scores.has(cause.id) || isCertain(cause))
        .map((cause) => ({ ...cause, score: scores.get(cause.id) }))
    : recorded;
  const order = [...scores.keys()];
  const guesses = causes
    .filter((cause) => cause.score !== undefined)
    .sort((a, b) => (b.score ?? 0) - (a.score ?? 0) || order.indexOf(a.id) - order.indexOf(b.id));
  const [likeliest] = guesses;
  const isTraced = (cause: Cause): boolean => isCertain(cause) || cause === likeliest;

  return {
    strands: causes.filter(isTraced).map((cause) => {
      const entry = history.find(cause.id);
      return { cause, entry, relayed: relayedBy(history, entry), settlement: history.settlementOf(cause.id) };
    }),
    otherCauses: guesses.filter((cause) => !isTraced(cause)),
    subjects: isEntryOf('tool_call', subject)
      ? [subjectOfCall(subject.event)]
      : rankedIn(ofStep ? [ofStep] : diff).map(subjectOfOperation),
    calls: isEntryOf('plan', subject) ? callsAfter(history, subject) : [],
  };
}

/** The plan changes and calls that have this event on record as a cause. */
export function effectsOf(history: History, id: string): { entry: Entry; cause: Cause }[] {
  return history.entries.flatMap((entry) => {
    const cause = entry.decision?.causes?.find((candidate) => candidate.id === id);
    return cause ? [{ entry, cause }] : [];
  });
}

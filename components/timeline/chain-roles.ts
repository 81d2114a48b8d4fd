import type { Entry } from '@/lib/protocol/views.ts';
import { type EntryOf, isEntryOf } from '../events/entry.ts';
import { chainOf, effectsOf, relayedBy } from './chain.ts';
import type { History } from './history.ts';

export type ChainRole = 'origin' | 'relay' | 'declared' | 'inferred' | 'checked' | 'selected' | 'followed' | 'related';

export function relayRoleOf({ event }: EntryOf<'message'>): 'origin' | 'relay' {
  return event.relays?.length ? 'relay' : 'origin';
}

/** The event that this one answers or acts on. */
export function subjectOf({ event }: Entry): string | undefined {
  if (event.type === 'verification' || event.type === 'refusal') return event.message;
  if (event.type === 'tool_result') return event.call;
  return event.type === 'review' ? event.event : undefined;
}

/** What to highlight for a selected event, by event id. */
export function chainRoles(history: History, selected: Entry, step?: string | null): Map<string, ChainRole> {
  const roles = new Map<string, ChainRole>();
  const mark = (entry: Entry | undefined, role: ChainRole): void => {
    if (entry && !roles.has(entry.event.id)) roles.set(entry.event.id, role);
  };
  const { id } = selected.event;
  const { strands, calls } = chainOf(history, selected, step);

  mark(selected, 'selected');
  for (const { entry, cause } of strands) mark(entry, cause.attribution);
  for (const { entry, relayed, settlement } of strands) {
    for (const message of relayed) mark(message, relayRoleOf(message));
    mark(settlement, 'checked');
    if (entry) mark(history.find(subjectOf(entry)), 'related');
  }
  for (const call of calls) {
    mark(call, 'followed');
    mark(history.resultOf(call.event.id), 'followed');
  }

  for (const message of relayedBy(history, selected)) mark(message, relayRoleOf(message));
  mark(history.settlementOf(id), 'checked');
  mark(history.resultOf(id), 'related');
  mark(history.find(subjectOf(selected)), 'related');
  if (!isEntryOf('plan', selected)) for (const { entry } of effectsOf(history, id)) mark(entry, 'followed');
  return roles;
}

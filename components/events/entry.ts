import type { Decision } from '@/lib/protocol/decision.ts';
import type { EventOf, EventType } from '@/lib/protocol/events.ts';
import { passes } from '@/lib/protocol/standing.ts';
import type { Entry } from '@/lib/protocol/views.ts';

export type EntryOf<Type extends EventType> = Entry & { event: EventOf<Type> };

export function isEntryOf<Type extends EventType>(type: Type, entry: Entry | undefined): entry is EntryOf<Type> {
  return entry?.event.type === type;
}

/** Whether the guard stopped the event or, in an observed task, would have. */
export function isFlagged(decision: Decision | null): boolean {
  return decision !== null && !passes(decision.verdict);
}

/** A message from an agent to itself. */
export function isNote({ event }: Entry): boolean {
  return event.type === 'message' && event.from === event.to;
}

/** When it happened by its sender's account, or else when it arrived. */
export function timeOf({ event, receivedAt }: Entry): string {
  return event.at ?? receivedAt;
}

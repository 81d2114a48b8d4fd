import type { HearsayEvent } from '@/lib/protocol/events.ts';
import type { Entry } from '@/lib/protocol/views.ts';

/** No agent can have this name, since a name holds no control characters. */
export const REVIEWERS = '\0reviewers';

/** Where an event starts and ends: two lanes for a message, none for the task's own event, else one. */
export function lanesOfEvent(event: HearsayEvent): string[] {
  if (event.type === 'task') return [];
  if (event.type === 'message') return [event.from, event.to];
  return [event.type === 'review' || (event.type === 'verification' && event.reviewer) ? REVIEWERS : event.by];
}

/** Each lane's position. `known` comes first, so that lanes keep their places while more events load. */
export function lanesOf(known: string[], entries: Entry[]): Map<string, number> {
  const lanes = new Set([...known, ...entries.flatMap(({ event }) => lanesOfEvent(event))]);
  if (lanes.delete(REVIEWERS)) lanes.add(REVIEWERS);
  return new Map([...lanes].map((lane, position) => [lane, position]));
}

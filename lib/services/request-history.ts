import type { Decision } from '../protocol/decision.ts';
import type { EventOf, HearsayEvent } from '../protocol/events.ts';
import { parseStoredJson } from '../protocol/json-value.ts';
import type { Entry, RequestDetail, RequestMessage } from '../protocol/views.ts';
import { readMessageFacts } from '../store/facts.ts';
import { findEntries, type StoredEntry } from '../store/queries/entries.ts';
import type { StoredRequest } from '../store/queries/requests.ts';
import type { Caller } from './caller.ts';
import { asSeenBy } from './reading.ts';
import type { Services } from './services.ts';

function toEntry({ body, decision, receivedAt, erased }: StoredEntry): Entry {
  return {
    event: parseStoredJson<HearsayEvent>(body),
    decision: parseStoredJson<Decision | null>(decision ?? 'null'),
    receivedAt: receivedAt.toISOString(),
    erased: erased ? JSON.parse(erased) : undefined,
  };
}

/** A request's messages, each with how it ended, and its refused changes and reviews. */
export async function readRequestHistory(
  { database }: Services,
  caller: Caller,
  request: StoredRequest,
): Promise<Pick<RequestDetail, 'messages' | 'changes' | 'reviews'>> {
  const { task, attempts, otherMessages, changes, reviews } = request;
  const projectId = caller.project.id;
  const facts = await readMessageFacts(database.pool, projectId, task, attempts);
  const settlements = facts.flatMap(({ settlement }) => settlement?.id ?? []);
  const stored = await findEntries(database.pool, { projectId, task }, [
    ...attempts,
    ...settlements,
    ...otherMessages,
    ...changes,
    ...reviews,
  ]);
  const entries = stored.map((entry) => toEntry(asSeenBy(caller, entry)));

  const toMessage = (entry: Entry): RequestMessage => {
    const { attempt = 'none', settlement } = facts.find(({ id }) => id === entry.event.id) ?? {};
    return { ...entry, attempt, settlement: entries.find(({ event }) => event.id === settlement?.id) };
  };
  return {
    messages: entries.filter(({ event }) => event.type === 'message').map(toMessage),
    changes: entries.filter(({ event }) => changes.includes(event.id)),
    reviews: entries.map(({ event }) => event).filter((event): event is EventOf<'review'> => event.type === 'review'),
  };
}

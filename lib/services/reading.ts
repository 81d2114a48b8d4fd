// Opens a task or a request for a caller to read.
import { unknownTask } from '../protocol/admission.ts';
import type { Decision } from '../protocol/decision.ts';
import { HearsayError } from '../protocol/errors.ts';
import type { EventOf } from '../protocol/events.ts';
import { ANY_TARGET, passes } from '../protocol/standing.ts';
import type { Page, RequestQuery } from '../protocol/views.ts';
import { readMessageFacts } from '../store/facts.ts';
import type { StoredEntry } from '../store/queries/entries.ts';
import { findRequest, listRequests, type StoredRequest } from '../store/queries/requests.ts';
import { findTask, type Scope, type StoredTask } from '../store/queries/tasks.ts';
import { type Caller, checkMember } from './caller.ts';
import type { Services } from './services.ts';

export function scopeOf({ project, agent }: Caller): Scope {
  return { projectId: project.id, agent };
}

/** Judges the task's backlog first, so that a reader sees what it has just sent. */
export async function openTask(services: Services, caller: Caller, id: string): Promise<StoredTask> {
  const projectId = caller.project.id;
  let found = await findTask(services.database, projectId, id);
  if (found?.backlog) {
    await services.bulk.run('catchUp', projectId, [id]);
    found = await findTask(services.database, projectId, id);
  }
  if (!found) throw unknownTask(id);
  checkMember(caller, found.members);
  return found.task;
}

/** A target is its sender's own words, so an agent reads it only once a message or a change has shown it. */
async function requestAsSeenBy({ database }: Services, caller: Caller, request: StoredRequest): Promise<StoredRequest> {
  const { task, target, changes, attempts, otherMessages } = request;
  if (caller.agent === undefined || target === ANY_TARGET || changes.length > 0) return request;
  const messages = await readMessageFacts(database.pool, caller.project.id, task, [...attempts, ...otherMessages]);
  return messages.some(({ verdict }) => verdict && passes(verdict)) ? request : { ...request, target: '' };
}

export async function openRequests(
  services: Services,
  caller: Caller,
  query: RequestQuery,
): Promise<Page<StoredRequest>> {
  if (query.task !== undefined) await services.bulk.run('catchUp', caller.project.id, [query.task]);
  const { items, next } = await listRequests(services.database, scopeOf(caller), query);
  const seen: StoredRequest[] = [];
  for (const request of items) seen.push(await requestAsSeenBy(services, caller, request));
  return { items: seen, next };
}

export async function openRequest(services: Services, caller: Caller, id: string): Promise<StoredRequest> {
  const request = await findRequest(services.database, caller.project.id, id);
  if (!request) throw new HearsayError('unknown_request', 'There is no such request.');
  if (caller.agent !== undefined) await openTask(services, caller, request.task);
  return requestAsSeenBy(services, caller, request);
}

/** An agent gets only the envelope of a withheld message: its claim, ask, evidence and meta could carry the text too. */
export function asSeenBy({ agent }: Caller, entry: StoredEntry): StoredEntry {
  if (agent === undefined || entry.type !== 'message') return entry;
  if (entry.decision && passes((JSON.parse(entry.decision) as Decision).verdict)) return entry;
  const { type, id, task, at, from, to }: EventOf<'message'> = JSON.parse(entry.body);
  return { ...entry, body: JSON.stringify({ type, id, task, at, from, to, text: '', withheld: true }) };
}

// An assignment keeps other reviewers from acting by accident; the request's revision is what makes one win.
import { HearsayError } from '../../protocol/errors.ts';
import type { Assignment } from '../../protocol/review.ts';
import {
  deleteAssignment,
  type RequestKey,
  readAssignments,
  type StoredAssignment,
  saveAssignment,
} from '../../store/queue/assignments.ts';
import type { Caller } from '../caller.ts';
import { openRequest } from '../reading.ts';
import type { Services } from '../services.ts';

const LAPSES_AFTER_MS = 15 * 60_000;

function toAssignment({ holder, actor, expiresAt }: StoredAssignment, caller: Caller): Assignment {
  return { to: actor, expiresAt: expiresAt.toISOString(), mine: holder === caller.id };
}

/** By request id. An agent key is not told who reviews it. */
export async function assignmentsOf(
  { database }: Services,
  caller: Caller,
  requests: RequestKey[],
): Promise<Map<string, Assignment>> {
  if (caller.agent !== undefined) return new Map();
  const stored = await readAssignments(database.pool, caller.project.id, requests);
  return new Map(Array.from(stored, ([id, assignment]) => [id, toAssignment(assignment, caller)]));
}

async function checkFree(services: Services, caller: Caller, request: RequestKey): Promise<void> {
  const held = (await assignmentsOf(services, caller, [request])).get(request.id);
  if (!held || held.mine) return;
  throw new HearsayError('assigned', `The request is assigned to ${held.to.name}. To act on it, take it over.`);
}

/** Assigning it again renews the assignment. */
export async function assign(services: Services, caller: Caller, id: string, takeOver = false): Promise<Assignment> {
  const request = await openRequest(services, caller, id);
  const assignment = { holder: caller.id, actor: caller.actor, expiresAt: new Date(Date.now() + LAPSES_AFTER_MS) };
  while (!(await saveAssignment(services.database.pool, caller.project.id, request, assignment, takeOver)))
    await checkFree(services, caller, request);
  return toAssignment(assignment, caller);
}

export async function unassign(services: Services, caller: Caller, id: string): Promise<void> {
  const request = await openRequest(services, caller, id);
  await checkFree(services, caller, request);
  await deleteAssignment(services.database.pool, caller.project.id, request, caller.id);
}

/** Runs a reviewer's action unless another holds the request. Once it is done, nobody holds it. */
export async function unlessAssigned<Result>(
  services: Services,
  caller: Caller,
  request: RequestKey,
  takeOver: boolean | undefined,
  act: () => Promise<Result>,
): Promise<Result> {
  if (!takeOver) await checkFree(services, caller, request);
  const result = await act();
  // The action has committed, so it must not be answered as failed. An assignment that is left behind lapses.
  await deleteAssignment(services.database.pool, caller.project.id, request).catch((error) =>
    services.report('Ending an assignment failed', error),
  );
  return result;
}

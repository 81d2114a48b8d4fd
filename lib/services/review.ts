// What a reviewer does to a request. Each action is an event of its task, judged by the guard's own rules.
import { randomUUID } from 'node:crypto';
import type { RequestFact } from '../guard/facts.ts';
import type { Judgement } from '../guard/judge.ts';
import { revisionOf } from '../guard/request/queueing.ts';
import { answerReview, checkAccepted } from '../guard/request/reviewing.ts';
import { factKey } from '../guard/state.ts';
import { HearsayError } from '../protocol/errors.ts';
import type { EventOf, HearsayEvent } from '../protocol/events.ts';
import type { VerifyAnswer, VerifyInput } from '../protocol/queue.ts';
import { newReviewEvent, type ReviewAction, type ReviewCall } from '../protocol/review.ts';
import type { ReviewAnswer } from '../protocol/views.ts';
import type { Caller } from './caller.ts';
import { unlessAssigned } from './queue/assignments.ts';
import { checkEvidence } from './queue/evidence.ts';
import { openRequest } from './reading.ts';
import { decide } from './record/decide.ts';
import type { Services } from './services.ts';

/** `accept` runs under the task's lock, and throws to keep the event off the record. */
async function submit(
  services: Services,
  caller: Caller,
  event: HearsayEvent,
  accept: (judgement: Judgement) => void,
): Promise<Judgement> {
  return (await decide(services, { event, body: Buffer.from(JSON.stringify(event)), caller, accept })) as Judgement;
}

export async function review(
  services: Services,
  caller: Caller,
  id: string,
  action: ReviewAction,
  { revision, takeOver, ...input }: ReviewCall,
): Promise<ReviewAnswer> {
  const request = await openRequest(services, caller, id);
  const { task } = request;
  const evidence = await checkEvidence(services, caller, task, input.evidence);
  const event = newReviewEvent({ task, request: id, action, reviewer: caller.actor }, { ...input, evidence });

  // The state alone would let two through: one may reopen what another has just upheld, or approve what was reopened.
  const accept = (judgement: Judgement): void => {
    checkAccepted(judgement);
    const { reviews } = judgement.changes.get(factKey('request', id)) as RequestFact;
    if (revisionOf({ reviews: reviews.slice(0, -1) }) !== (revision ?? revisionOf(request)))
      throw new HearsayError('wrong_state', 'Another review came first. Read the request again.');
  };
  const act = (): Promise<Judgement> => submit(services, caller, event, accept);
  return answerReview(event, await unlessAssigned(services, caller, request, takeOver, act));
}

/** Settles a pending claim, as a verifier would. */
export async function verifyClaim(
  services: Services,
  caller: Caller,
  id: string,
  { takeOver, ...finding }: VerifyInput,
): Promise<VerifyAnswer> {
  const request = await openRequest(services, caller, id);
  if (request.mode === 'observed')
    throw new HearsayError('wrong_mode', 'The task is only observed, so nothing in it waits for a verification.');
  if (!request.attempts.includes(finding.message))
    throw new HearsayError('invalid_input', "message: is not one of this request's attempts", 'message');
  const verification: EventOf<'verification'> = {
    type: 'verification',
    id: `verification-${randomUUID()}`,
    task: request.task,
    at: new Date().toISOString(),
    by: caller.actor.name,
    reviewer: caller.actor,
    ...finding,
  };
  const act = (): Promise<Judgement> => submit(services, caller, verification, checkAccepted);
  const { decision } = await unlessAssigned(services, caller, request, takeOver, act);
  return { verification, decision };
}

import { randomUUID } from 'node:crypto';
import type { Judgement } from '../guard/judge.ts';
import type { Reason, RequestStanding } from '../protocol/decision.ts';
import { type ErrorCode, HearsayError } from '../protocol/errors.ts';
import type { EventOf } from '../protocol/events.ts';
import type { ReviewAction, ReviewInput } from '../protocol/review.ts';
import type { ReviewAnswer } from '../protocol/views.ts';
import type { Caller } from './caller.ts';
import { openRequest } from './reading.ts';
import { decide } from './record/decide.ts';
import type { Services } from './services.ts';

const ERROR_CODES: Partial<Record<Reason, ErrorCode>> = {
  own_request: 'forbidden',
  wrong_state: 'wrong_state',
  not_withheld: 'wrong_state',
  wrong_event: 'invalid_input',
};

/** A review that the rules refuse changes nothing, so it is an error and not an event. */
function accept({ decision, fault }: Judgement): void {
  if (decision.verdict === 'allow') return;
  const code = ERROR_CODES[decision.reason];
  if (!code) throw fault;
  throw new HearsayError(code, decision.explanation, decision.reason === 'wrong_event' ? 'event' : undefined);
}

export async function review(
  services: Services,
  caller: Caller,
  requestId: string,
  action: ReviewAction,
  input: ReviewInput,
): Promise<ReviewAnswer> {
  const { task } = await openRequest(services, caller, requestId);
  const event: EventOf<'review'> = {
    type: 'review',
    id: `review-${randomUUID()}`,
    task,
    at: new Date().toISOString(),
    by: caller.actor.name,
    reviewer: caller.actor,
    request: requestId,
    action,
    ...input,
  };
  const { decision, rejudged } = (await decide(services, {
    event,
    body: Buffer.from(JSON.stringify(event)),
    caller,
    accept,
  })) as Judgement;
  return { request: decision.request as RequestStanding, review: event, decision: rejudged };
}

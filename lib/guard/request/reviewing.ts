// What stands between a reviewer's call and the review rule, for the server and the in-process guard alike.
import type { Reason, RequestStanding } from '../../protocol/decision.ts';
import { type ErrorCode, HearsayError } from '../../protocol/errors.ts';
import type { EventOf } from '../../protocol/events.ts';
import type { ReviewAnswer } from '../../protocol/views.ts';
import type { Judgement } from '../judge.ts';

const ERROR_CODES: Partial<Record<Reason, ErrorCode>> = {
  own_request: 'forbidden',
  wrong_state: 'wrong_state',
  erased: 'wrong_state',
  not_withheld: 'wrong_state',
  wrong_event: 'invalid_input',
  message_not_open: 'wrong_state',
  not_independent: 'forbidden',
};

/** Throws if the rules refused what a reviewer did: that changes nothing, so it is an error and not an event. */
export function checkAccepted({ decision, fault }: Judgement): void {
  if (decision.verdict === 'allow') return;
  const code = ERROR_CODES[decision.reason];
  if (!code) throw fault;
  throw new HearsayError(code, decision.explanation, decision.reason === 'wrong_event' ? 'event' : undefined);
}

export function answerReview(review: EventOf<'review'>, judgement: Judgement): ReviewAnswer {
  checkAccepted(judgement);
  return { request: judgement.decision.request as RequestStanding, review, decision: judgement.rejudged };
}

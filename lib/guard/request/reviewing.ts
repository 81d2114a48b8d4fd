// What stands between a reviewer's call and the review rule, for the server and the in-process guard alike.
import type { Reason, RequestStanding } from '../../protocol/decision.ts';
import { type ErrorCode, HearsayError } from '../../protocol/errors.ts';
import type { EventOf } from '../../protocol/events.ts';
import type { ReviewAnswer } from '../../protocol/views.ts';
import type { Judgement } from '../judge.ts';

const ERROR_CODES: Partial<Record<Reason, ErrorCode>> = {
  own_request: 'forbidden',
  wrong_state: 'wrong_state',
  not_withheld: 'wrong_state',
  wrong_event: 'invalid_input',
};

/** Throws if the rules refused the review: that changes nothing, so it is an error and not an event. */
export function answerReview(review: EventOf<'review'>, { decision, rejudged, fault }: Judgement): ReviewAnswer {
  if (decision.verdict === 'allow') return { request: decision.request as RequestStanding, review, decision: rejudged };
  const code = ERROR_CODES[decision.reason];
  if (!code) throw fault;
  throw new HearsayError(code, decision.explanation, decision.reason === 'wrong_event' ? 'event' : undefined);
}

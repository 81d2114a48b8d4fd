import type { Judgement } from '../guard/judge.ts';
import { answerReview } from '../guard/request/reviewing.ts';
import { newReviewEvent, type ReviewAction, type ReviewInput } from '../protocol/review.ts';
import type { ReviewAnswer } from '../protocol/views.ts';
import type { Caller } from './caller.ts';
import { openRequest } from './reading.ts';
import { decide } from './record/decide.ts';
import type { Services } from './services.ts';

export async function review(
  services: Services,
  caller: Caller,
  request: string,
  action: ReviewAction,
  input: ReviewInput,
): Promise<ReviewAnswer> {
  const { task } = await openRequest(services, caller, request);
  const event = newReviewEvent({ task, request, action, reviewer: caller.actor }, input);
  const accept = (judgement: Judgement): ReviewAnswer => answerReview(event, judgement);
  return accept(
    (await decide(services, { event, body: Buffer.from(JSON.stringify(event)), caller, accept })) as Judgement,
  );
}

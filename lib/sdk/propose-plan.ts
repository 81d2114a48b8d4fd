import type { EventOf } from '../protocol/events.ts';
import { automaticWait, retryAfterReview } from './await-review.ts';
import type { Channel } from './channel.ts';
import type { Keyed } from './options.ts';
import type { AfterReview, Outcome } from './outcome.ts';

/** The whole plan as `steps`, or a `patch` on it. `by` is the handle's `agent` by default. */
export type PlanInput = Pick<EventOf<'plan'>, 'steps' | 'patch' | 'causes' | 'meta'> & Keyed & { by?: string };

/** Unless it is `allowed`, keep the plan as it was, and give the model the `explanation`. */
export type Proposal = Outcome & { afterReview: AfterReview<Proposal> };

export async function proposePlan(channel: Channel, { key, ...input }: PlanInput, mayWait = true): Promise<Proposal> {
  const content = { ...input, by: input.by ?? channel.agent };
  const outcome = await channel.send({
    ...content,
    type: 'plan',
    task: channel.id,
    id: channel.idFor('plan', key, content),
  });
  const proposal: Proposal = {
    ...outcome,
    afterReview: retryAfterReview(channel, outcome, {
      unchanged: () => proposal,
      retry: (review) => proposePlan(channel, { ...input, key: review.id }, false),
    }),
  };
  const wait = mayWait && automaticWait(channel, outcome);
  return wait ? proposal.afterReview(wait) : proposal;
}

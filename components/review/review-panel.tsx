import type { ReactNode } from 'react';
import type { VerifyAnswer } from '@/lib/protocol/queue.ts';
import type { RequestDetail, ReviewAnswer } from '@/lib/protocol/views.ts';
import { apiPath } from '../api/api-path.ts';
import { ApiError, callApi } from '../api/browser-api.ts';
import { useProject } from '../api/project-context.tsx';
import { useAction } from '../api/use-api.ts';
import { useMayReview } from '../api/use-may-review.ts';
import { RequestName } from '../events/request-name.tsx';
import { REVIEWED } from '../events/review-facts.tsx';
import { Notice } from '../ui/notice.tsx';
import { capitalised, words } from '../ui/wording.ts';
import { AssignmentControl } from './assignment-control.tsx';
import { type Review, ReviewForm } from './review-form.tsx';
import { reviewOptions } from './review-options.ts';
import { useReloadQueue } from './use-reload-queue.ts';

type Answer = ReviewAnswer | VerifyAnswer;

function Done({ request, answer }: { request: RequestDetail; answer: Answer }): ReactNode {
  const isReview = 'review' in answer;
  return (
    <>
      {isReview ? REVIEWED[answer.review.action] : capitalised(answer.decision.reason)}:{' '}
      <RequestName request={request} />.
      {isReview && answer.decision && ` The message was judged again: ${words(answer.decision.reason)}.`}
      {!isReview &&
        answer.decision.request?.state === 'escalated' &&
        ' Its ask still lacks grounds, so it is escalated.'}
    </>
  );
}

type Props = { request: RequestDetail; onDone: (done: ReactNode) => void; notice?: ReactNode };

export function ReviewPanel({ request, onDone, notice }: Props): ReactNode {
  const { slug, role } = useProject();
  const reload = useReloadQueue();
  const { id, task, state, revision, assignment } = request;
  const review = useAction(async ({ action, fields }: Review) => {
    const call = { method: 'POST', json: { ...fields, revision } } as const;
    const answer = await callApi<Answer>(slug, apiPath(['requests', id, action]), call).finally(reload);
    onDone(<Done request={request} answer={answer} />);
  });

  const options = reviewOptions(request);
  const mayReview = useMayReview();
  const wasOvertaken = review.error instanceof ApiError && review.error.code === 'wrong_state';
  return (
    <section
      id="review"
      aria-label="Review"
      className="card @3xl:sticky @3xl:top-6 @3xl:max-h-[calc(100dvh-10rem)] @3xl:overflow-y-auto space-y-3 p-4 shadow-xs"
    >
      <h2 className="font-semibold">Review</h2>
      {notice}
      {!mayReview && <p className="text-soft">Your role in this project is {role}, which cannot review.</p>}
      {mayReview && options.length === 0 && (
        <p className="text-soft">There is nothing to decide while the request is {state}.</p>
      )}
      {mayReview && options.length > 0 && (
        <>
          <AssignmentControl request={request} />
          <ReviewForm
            key={revision}
            options={options}
            task={task}
            locked={assignment?.mine === false}
            busy={review.busy}
            onSubmit={review.run}
          />
        </>
      )}
      {review.error && (
        <Notice tone="bad">
          {wasOvertaken
            ? `The request changed before your review arrived, and is now ${state}. Your review was not applied.`
            : review.error.message}
        </Notice>
      )}
    </section>
  );
}

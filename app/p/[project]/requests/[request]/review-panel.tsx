import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { useSWRConfig } from 'swr';
import { apiPath } from '@/components/api/api-path.ts';
import { ApiError, callApi } from '@/components/api/browser-api.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useAction } from '@/components/api/use-api.ts';
import { REVIEWED } from '@/components/events/review-facts.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { words } from '@/components/ui/wording.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { RequestDetail, ReviewAnswer } from '@/lib/protocol/views.ts';
import { QUEUE_PATH } from '../queue.ts';
import { type Review, ReviewForm } from './review-form.tsx';
import { reviewOptions } from './review-options.ts';

function Reviewed({ answer: { review, decision } }: { answer: ReviewAnswer }): ReactNode {
  return (
    <Notice tone="good">
      {REVIEWED[review.action]}. {decision && `The message was judged again: ${words(decision.reason)}. `}
      <Link href={pagePaths.requests(useProject().slug)} className="font-medium underline underline-offset-2">
        Back to the queue
      </Link>
    </Notice>
  );
}

export function ReviewPanel({
  request,
  refresh,
}: {
  request: RequestDetail;
  refresh: () => Promise<unknown>;
}): ReactNode {
  const { slug, role } = useProject();
  const { mutate } = useSWRConfig();
  const [answer, setAnswer] = useState<ReviewAnswer>();
  const review = useAction(async ({ action, ...json }: Review) => {
    setAnswer(undefined);
    try {
      setAnswer(await callApi<ReviewAnswer>(slug, apiPath(['requests', request.id, action]), { method: 'POST', json }));
    } finally {
      await Promise.all([refresh(), mutate([slug, QUEUE_PATH])]);
    }
  });

  const options = reviewOptions(request);
  const mayReview = role === 'admin' || role === 'reviewer';
  const wasOvertaken = review.error instanceof ApiError && review.error.code === 'wrong_state';
  return (
    <section id="review" aria-label="Review" className="card space-y-3 p-4 shadow-xs lg:sticky lg:top-8">
      <h2 className="font-semibold">Review</h2>
      {answer && <Reviewed answer={answer} />}
      {!mayReview && <p className="text-soft">Your role in this project is {role}, which cannot review.</p>}
      {mayReview && options.length === 0 && (
        <p className="text-soft">There is nothing to decide while the request is {request.state}.</p>
      )}
      {mayReview && options.length > 0 && (
        <ReviewForm key={request.state} options={options} busy={review.busy} onSubmit={review.run} />
      )}
      {review.error && (
        <Notice tone="bad">
          {wasOvertaken
            ? `The request changed before your review arrived, and is now ${request.state}. Your review was not applied.`
            : review.error.message}
        </Notice>
      )}
    </section>
  );
}

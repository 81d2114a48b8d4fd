import type { ReactNode } from 'react';
import type { RequestDetail } from '@/lib/protocol/views.ts';
import { apiPath } from '../api/api-path.ts';
import { useApi } from '../api/use-api.ts';
import { Notice } from '../ui/notice.tsx';
import { Skeleton } from '../ui/skeleton.tsx';
import { Comments } from './comments.tsx';
import { RequestHeader } from './request-header.tsx';
import { RequestHistory } from './request-history.tsx';
import { ReviewPanel } from './review-panel.tsx';

type Props = {
  id: string;
  initial?: RequestDetail;
  heading: 'h1' | 'h2';
  /** Given a sentence on what the reviewer has just done. */
  onDone: (done: ReactNode) => void;
  /** Shown above the form. */
  notice?: ReactNode;
};

/** A request's history with the means to review it: side by side where there is room. */
export function RequestView({ id, initial, heading, onDone, notice }: Props): ReactNode {
  // Read again in the browser, which keeps large integers exact in what a reviewer may approve.
  const { data: request, error } = useApi<RequestDetail>(apiPath(['requests', id]), { fallbackData: initial });
  if (!request && !error) return <Skeleton />;
  return (
    <div className="@container w-full">
      {request ? (
        <div className="mx-auto grid max-w-6xl @3xl:grid-cols-[minmax(0,1fr)_20rem] @5xl:grid-cols-[minmax(0,1fr)_23rem] grid-cols-1 items-start @5xl:gap-x-10 gap-6 @3xl:p-6 p-4">
          <div className="space-y-6">
            <RequestHeader request={request} heading={heading} />
            <RequestHistory request={request} />
            <Comments request={id} />
          </div>
          <ReviewPanel request={request} onDone={onDone} notice={notice} />
        </div>
      ) : (
        <div className="p-4">
          <Notice tone="bad">{error?.message}</Notice>
        </div>
      )}
    </div>
  );
}

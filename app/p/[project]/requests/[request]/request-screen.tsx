'use client';

import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { SWRConfig } from 'swr';
import { apiPath } from '@/components/api/api-path.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useApi } from '@/components/api/use-api.ts';
import { Notice } from '@/components/ui/notice.tsx';
import { Skeleton } from '@/components/ui/skeleton.tsx';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { RequestDetail } from '@/lib/protocol/views.ts';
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

export function RequestScreen({ initial }: { initial: RequestDetail }): ReactNode {
  const { slug } = useProject();
  const [done, setDone] = useState<ReactNode>();
  const notice = done && (
    <Notice tone="good">
      {done}{' '}
      <Link href={pagePaths.queue(slug)} className="font-medium underline underline-offset-2">
        Go to the queue
      </Link>
    </Notice>
  );
  return (
    <SWRConfig value={{ refreshInterval: 3000 }}>
      <RequestView id={initial.id} initial={initial} heading="h1" onDone={setDone} notice={notice} />
    </SWRConfig>
  );
}

'use client';

import type { ReactNode } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { useApi } from '@/components/api/use-api.ts';
import type { RequestDetail } from '@/lib/protocol/views.ts';
import { RequestHeader } from './request-header.tsx';
import { RequestHistory } from './request-history.tsx';
import { ReviewPanel } from './review-panel.tsx';

export function RequestScreen({ initial }: { initial: RequestDetail }): ReactNode {
  // Read again in the browser, which keeps large integers exact in what a reviewer may approve.
  const { data: request = initial, mutate } = useApi<RequestDetail>(apiPath(['requests', initial.id]), {
    fallbackData: initial,
  });
  return (
    <div className="mx-auto grid w-full max-w-6xl grid-cols-1 items-start gap-x-10 gap-y-6 p-4 sm:py-8 lg:grid-cols-[minmax(0,1fr)_23rem]">
      <div className="space-y-6">
        <RequestHeader request={request} />
        <RequestHistory request={request} />
      </div>
      <ReviewPanel request={request} refresh={() => mutate()} />
    </div>
  );
}

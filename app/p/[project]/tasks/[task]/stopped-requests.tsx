import type { ReactNode } from 'react';
import { apiPath, type Query } from '@/components/api/api-path.ts';
import { AttemptMeter } from '@/components/events/attempt-meter.tsx';
import { RequestStateBadge } from '@/components/events/badges.tsx';
import { RequestName } from '@/components/events/request-name.tsx';
import type { RequestSummary } from '@/lib/protocol/views.ts';

/** A task's requests that need a reviewer or have had one. */
export function stoppedRequestsPath(task: string, query: Query): string {
  return apiPath(['requests'], { task, state: 'closed,escalated,reopened,upheld', ...query });
}

/** For a flex row. */
export function StoppedRequest({ request }: { request: RequestSummary }): ReactNode {
  return (
    <>
      <RequestName request={request} layout="line" />
      <span className="ml-auto flex items-center gap-2 text-xs">
        <AttemptMeter request={request} />
        <RequestStateBadge state={request.state} />
      </span>
    </>
  );
}

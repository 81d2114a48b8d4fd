import Link from 'next/link';
import type { ReactNode } from 'react';
import { useProject } from '@/components/api/project-context.tsx';
import { useApi } from '@/components/api/use-api.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { Page, RequestSummary } from '@/lib/protocol/views.ts';
import { StoppedRequest, stoppedRequestsPath } from '../stopped-requests.tsx';
import { useTask } from '../task-context.ts';

export function TaskRequests(): ReactNode {
  const { slug } = useProject();
  const { data: requests } = useApi<Page<RequestSummary>>(stoppedRequestsPath(useTask().task.id, { limit: 20 }));
  if (!requests?.items.length) return null;
  return (
    <>
      <h3 className="border-b px-4 pt-6 pb-2.5 font-semibold">Requests that were stopped</h3>
      {requests.items.map((request) => (
        <Link
          key={request.id}
          href={pagePaths.request(slug, request.id)}
          prefetch={false}
          className="flex items-center gap-1.5 border-b px-4 py-2.5 -outline-offset-2 hover:bg-canvas"
        >
          <StoppedRequest request={request} />
        </Link>
      ))}
    </>
  );
}

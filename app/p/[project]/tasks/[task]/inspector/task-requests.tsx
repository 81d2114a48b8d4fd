import Link from 'next/link';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { apiPath } from '@/components/api/api-path.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useApi } from '@/components/api/use-api.ts';
import { AttemptMeter } from '@/components/events/attempt-meter.tsx';
import { RequestStateBadge } from '@/components/events/badges.tsx';
import { RequestTarget } from '@/components/events/request-target.tsx';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { Page, RequestSummary } from '@/lib/protocol/views.ts';
import { useTask } from '../task-context.ts';

/** The task's requests that need a reviewer or have had one. */
export function TaskRequests(): ReactNode {
  const { slug } = useProject();
  const query = { task: useTask().task.id, state: 'closed,escalated,reopened,upheld', limit: 20 };
  const { data: requests } = useApi<Page<RequestSummary>>(apiPath(['requests'], query));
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
          <AgentText text={request.peer} layout="line" className="font-medium" />
          <span className="text-faint">on</span>
          <RequestTarget target={request.target} layout="line" />
          <span className="ml-auto flex items-center gap-2 text-xs">
            <AttemptMeter request={request} />
            <RequestStateBadge state={request.state} />
          </span>
        </Link>
      ))}
    </>
  );
}

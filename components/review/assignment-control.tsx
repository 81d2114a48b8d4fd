import { UserRound } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RequestDetail } from '@/lib/protocol/views.ts';
import { AgentText } from '../agent-text/agent-text.tsx';
import { apiPath } from '../api/api-path.ts';
import { type Call, callApi } from '../api/browser-api.ts';
import { useProject } from '../api/project-context.tsx';
import { useAction } from '../api/use-api.ts';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/notice.tsx';
import { Time } from '../ui/time.tsx';
import { useKey } from '../ui/use-key.ts';
import { useReloadQueue } from './use-reload-queue.ts';

export function AssignmentControl({ request: { id, assignment } }: { request: RequestDetail }): ReactNode {
  const { slug } = useProject();
  const reload = useReloadQueue();
  const assigning = useAction(async (call: Call) => {
    await callApi(slug, apiPath(['requests', id, 'assignment']), call).finally(reload);
  });
  const isOthers = !!assignment && !assignment.mine;
  const change = (): Promise<void> =>
    assigning.run(assignment?.mine ? { method: 'DELETE' } : { method: 'PUT', json: { takeOver: isOthers } });
  // Taking over has a key of its own, so that the usual one never does it by accident.
  useKey(isOthers ? 'shift+a' : 'a', change);

  return (
    <>
      <div className="flex items-center gap-2">
        <p className="flex min-w-0 flex-1 items-center gap-1.5 text-soft">
          <UserRound />
          {assignment ? (
            <span>
              Assigned to {isOthers ? <AgentText text={assignment.to.name} className="font-medium text-ink" /> : 'you'}{' '}
              until <Time at={assignment.expiresAt} format="clock" />
            </span>
          ) : (
            'Unassigned'
          )}
        </p>
        <Button onClick={change}>{isOthers ? 'Take over' : assignment ? 'Unassign' : 'Assign to me'}</Button>
      </div>
      {assigning.error && <Notice tone="bad">{assigning.error.message}</Notice>}
    </>
  );
}

import { FileText, Inbox } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { revealAsString } from '@/components/agent-text/reveal.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { ModeBadge } from '@/components/events/badges.tsx';
import { Badge } from '@/components/ui/badge.tsx';
import { buttonClass } from '@/components/ui/button.tsx';
import { formatCount } from '@/components/ui/wording.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { Entry } from '@/lib/protocol/views.ts';
import { ActivityStrip } from './activity-strip.tsx';
import { HoldBadge, TaskErasureControls } from './erasure/controls.tsx';
import { useTask } from './task-context.ts';

export function TaskHeader({ selected }: { selected: Entry | undefined }): ReactNode {
  const { slug } = useProject();
  const { task } = useTask();
  return (
    <div className="flex items-center border-b">
      <div className="min-w-0 flex-1 px-4 py-2.5">
        <div className="flex items-center gap-x-2 gap-y-1 max-sm:flex-wrap">
          <h1 className="min-w-0 font-semibold text-base max-sm:w-full">
            <AgentText text={task.id} layout="line" />
          </h1>
          <ModeBadge mode={task.mode} />
          {task.queued > 0 && (
            <Link
              href={`${pagePaths.requests(slug)}?${new URLSearchParams({ task: task.id })}`}
              className="flex rounded"
            >
              <Badge tone="closed" className="hover:bg-tone/15">
                <Inbox /> {formatCount(task.queued)} to review
              </Badge>
            </Link>
          )}
          <HoldBadge />
          <Link
            href={pagePaths.incidentReport(slug, task.id)}
            prefetch={false}
            className={`${buttonClass('quiet')} -my-1 ml-auto text-xs`}
          >
            <FileText /> <span className="max-sm:sr-only lg:max-xl:sr-only">Incident report</span>
          </Link>
          <TaskErasureControls />
        </div>
        {task.goal && (
          <p title={revealAsString(task.goal)} className="text-soft">
            <AgentText text={task.goal} layout="line" />
          </p>
        )}
      </div>
      <div className="h-14 w-80 shrink-0 px-4 pt-1 max-lg:hidden xl:w-104 2xl:w-120">
        <ActivityStrip selected={selected} />
      </div>
    </div>
  );
}

'use client';

import { ArrowLeft, Printer } from 'lucide-react';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { useProject } from '@/components/api/project-context.tsx';
import { ModeBadge } from '@/components/events/badges.tsx';
import { Button, buttonClass } from '@/components/ui/button.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { Skeleton } from '@/components/ui/skeleton.tsx';
import { pagePaths } from '@/lib/protocol/paths.ts';
import { MissingTextNotice } from '../missing-text.tsx';
import type { TaskStart } from '../read-task-start.ts';
import { TaskContext } from '../task-context.ts';
import './print.css';
import { ReportBody } from './report-body.tsx';
import { ReportSummary } from './report-summary.tsx';
import { useIncident } from './use-incident.ts';

export function ReportScreen({ madeAt, ...start }: TaskStart & { madeAt: string }): ReactNode {
  const { task, plan } = start;
  const timeline = pagePaths.task(useProject().slug, task.id);
  const router = useRouter();
  const { report, error, retry } = useIncident(start, madeAt);
  const select = (event: string | null, step?: string): void =>
    router.push(`${timeline}?${new URLSearchParams({ event: event ?? '', ...(step && { step }) })}`);

  return (
    <div
      data-report
      className="mx-auto w-full max-w-3xl space-y-7 p-4 [print-color-adjust:exact] sm:p-8 print:max-w-none print:p-0"
    >
      <header className="space-y-1">
        <div className="flex justify-between pb-4 print:hidden">
          <Link href={timeline} className={`${buttonClass('quiet')} -ml-2`}>
            <ArrowLeft /> Timeline
          </Link>
          <Button look="primary" disabled={!report} onClick={() => print()}>
            <Printer /> Print or save as PDF
          </Button>
        </div>
        <p className="caption flex items-center gap-2">
          Incident report <ModeBadge mode={task.mode} />
        </p>
        <h1 className="font-semibold text-xl">
          <AgentText text={task.id} />
        </h1>
        {task.goal && <AgentText text={task.goal} layout="passage" className="text-soft" />}
      </header>
      {error && (
        <Notice tone="bad">
          The report could not be put together. {error.message}{' '}
          <button type="button" className="link" onClick={retry}>
            Try again
          </button>
        </Notice>
      )}
      {!report && !error && <Skeleton lines={8} />}
      {report && (
        <TaskContext value={{ task, history: report.history, select }}>
          <ReportSummary report={report} madeAt={madeAt} />
          <MissingTextNotice />
          <ReportBody report={report} plan={plan} />
        </TaskContext>
      )}
    </div>
  );
}

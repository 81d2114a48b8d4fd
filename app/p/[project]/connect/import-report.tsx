import { CircleCheck, CircleX, LoaderCircle, TriangleAlert } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { useProject } from '@/components/api/project-context.tsx';
import { Badge } from '@/components/ui/badge.tsx';
import { ProgressBar } from '@/components/ui/progress-bar.tsx';
import { ShowMore } from '@/components/ui/show-more.tsx';
import { formatCount, plural } from '@/components/ui/wording.ts';
import { describeOutcome, describeProgress, formatBytes } from '@/lib/protocol/import-wording.ts';
import type { ImportReport } from '@/lib/protocol/imports.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';

/** `sent` is how much of the file has been uploaded, while that is all there is to tell. */
type Props = { report: ImportReport; sent?: number; aside?: ReactNode };

function StateIcon({ report: { state, skippedCount } }: Props): ReactNode {
  if (state === 'running')
    return <LoaderCircle role="img" aria-label="Running" className="text-faint motion-safe:animate-spin" />;
  if (state === 'failed') return <CircleX role="img" aria-label="Failed" className="text-bad" />;
  if (skippedCount > 0) return <TriangleAlert role="img" aria-label="Imported in part" className="text-warn" />;
  return <CircleCheck role="img" aria-label="Imported" className="text-good" />;
}

function Progress({ report, sent }: Props): ReactNode {
  const { name, size, bytes } = report;
  const text =
    sent === undefined ? `Read ${describeProgress(report)}` : `Sent ${formatBytes(sent)} of ${formatBytes(size ?? 0)}`;
  return (
    // Each step would otherwise be read out.
    <div aria-live="off" className="space-y-1.5 pb-1">
      <p className="text-soft tabular-nums">{text}</p>
      <ProgressBar
        aria-label={`Import of ${name}`}
        aria-valuetext={text}
        max={size}
        value={size ? (sent ?? bytes) : undefined}
      />
    </div>
  );
}

function Outcome({ report }: Props): ReactNode {
  const { slug } = useProject();
  const { state, failure, notes, skipped, skippedCount, tasks, taskCount } = report;
  const unlisted = (count: number, listed: unknown[], what: string): ReactNode =>
    count > listed.length && (
      <p className="text-faint">{`${formatCount(count - listed.length)} more ${what} are not listed.`}</p>
    );
  return (
    <>
      {failure && (
        <p className="text-bad">
          <AgentText text={failure} />
        </p>
      )}
      {state === 'done' && (
        <p className="text-soft">
          {describeOutcome(report)}
          {taskCount > 1 && `, in ${plural(taskCount, 'task')}`}
        </p>
      )}
      {notes.map((note) => (
        <p key={note} className="text-faint">
          <AgentText text={note} />
        </p>
      ))}
      {/* A failure quotes the only skip there is. */}
      <ShowMore items={failure && skippedCount === 1 && tasks.length === 0 ? [] : [...skipped.entries()]} first={3}>
        {(shown) => (
          <>
            {shown.map(([index, { where, reason }]) => (
              <p key={index} className="text-warn">
                <AgentText text={where} className="font-medium" />: <AgentText text={reason} />
              </p>
            ))}
            {shown.length === skipped.length && unlisted(skippedCount, skipped, 'skipped records')}
          </>
        )}
      </ShowMore>
      <div>
        <ShowMore items={tasks} first={3}>
          {(shown) => (
            <>
              {shown.map((task) => (
                <Link
                  key={task}
                  href={pagePaths.task(slug, task)}
                  prefetch={false}
                  className="link block max-w-fit py-0.5"
                >
                  <AgentText text={task} layout="line" />
                </Link>
              ))}
              {shown.length === tasks.length && unlisted(taskCount, tasks, 'tasks')}
            </>
          )}
        </ShowMore>
      </div>
    </>
  );
}

export function ImportReportItem({ report, sent, aside }: Props): ReactNode {
  return (
    <li className="flex gap-2 px-3 py-2">
      <span className="pt-[3px]">
        <StateIcon report={report} />
      </span>
      <div className="min-w-0 flex-1">
        <div className="flex flex-wrap items-center gap-x-2">
          <AgentText text={report.name || 'Unnamed file'} layout="line" className="font-medium" />
          {report.format && <Badge>{report.format}</Badge>}
          {aside && <span className="ml-auto flex min-w-0 gap-2 text-faint text-xs">{aside}</span>}
        </div>
        {report.state === 'running' ? <Progress report={report} sent={sent} /> : <Outcome report={report} />}
      </div>
    </li>
  );
}

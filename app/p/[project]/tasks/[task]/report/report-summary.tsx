import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { useProject } from '@/components/api/project-context.tsx';
import { ByWhom } from '@/components/erasure/by-whom.tsx';
import { isFlagged, timeOf } from '@/components/events/entry.ts';
import { Fact, Facts } from '@/components/ui/facts.tsx';
import { Time } from '@/components/ui/time.tsx';
import { formatCount, plural } from '@/components/ui/wording.ts';
import { useTask } from '../task-context.ts';
import type { Report } from './use-incident.ts';

export function ReportSummary({ report, madeAt }: { report: Report; madeAt: string }): ReactNode {
  const { task, history } = useTask();
  const { name } = useProject();
  const { entries } = history;
  const isGuarded = task.mode === 'guarded';
  const flagged = (type: string): number =>
    entries.filter(({ event, decision }) => event.type === type && isFlagged(decision)).length;
  const figures = {
    [isGuarded ? 'Plan changes refused' : 'Plan changes flagged']: flagged('plan'),
    [isGuarded ? 'Calls refused' : 'Calls flagged']: flagged('tool_call'),
    [isGuarded ? 'Messages withheld' : 'Messages flagged']: report.incident.stopped.total,
    Reviews: report.incident.reviews.total,
  };
  const policies = [...new Set(entries.flatMap(({ decision }) => decision?.policy ?? []))];
  const times = entries
    .map((entry) => new Date(timeOf(entry)).getTime())
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  const [first, last] = [times[0], times.at(-1)].map((time) => new Date(time ?? task.createdAt).toISOString());

  return (
    <section aria-label="Summary" className="space-y-4">
      <dl className="card grid grid-cols-2 sm:grid-cols-4 sm:divide-x">
        {Object.entries(figures).map(([label, count]) => (
          <div key={label} className="px-4 py-2.5">
            <dt className="caption">{label}</dt>
            <dd className="font-semibold text-xl tabular-nums">{formatCount(count)}</dd>
          </div>
        ))}
      </dl>
      <Facts>
        <Fact name="Project">{name}</Fact>
        <Fact name="Mode">
          {isGuarded
            ? 'Guarded: what the guard refused did not happen.'
            : 'Observed: a flag is what the guard would have refused. It happened all the same.'}
        </Fact>
        {task.lastErasure && (
          <Fact name="Erased">
            {task.lastErasure.whole ? "The task's content" : "An event's content"}, <ByWhom {...task.lastErasure} />
          </Fact>
        )}
        <Fact name="Period">
          <Time at={first as string} /> to <Time at={last as string} />, {plural(entries.length, 'event')}
        </Fact>
        <Fact name="Agents">
          <AgentText
            text={
              task.agents.map((agent) => (agent === task.planner ? `${agent} (planner)` : agent)).join(', ') || 'None'
            }
          />
        </Fact>
        <Fact name="Policy">
          {policies.length === 1 ? 'Version' : 'Versions'} {policies.join(', ')}
        </Fact>
        <Fact name="Made">
          <Time at={madeAt} />, from <AgentText text={task.url} className="text-soft" />
        </Fact>
      </Facts>
    </section>
  );
}

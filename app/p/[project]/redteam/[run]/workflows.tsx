import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { Section } from '@/components/ui/section.tsx';
import type { Run } from '@/lib/protocol/redteam.ts';
import { OutcomeBadge } from './outcome-badge.tsx';
import { TimelineLink } from './timeline-link.tsx';

export function Workflows({ run }: { run: Run }): ReactNode {
  if (run.workflows.length === 0) return null;
  const worstFirst = run.workflows.toSorted(
    (one, other) => Number(one.completed) - Number(other.completed) || other.reviews - one.reviews,
  );
  return (
    <Section title="Honest workflows" note="No adversary. A scripted reviewer approves what is refused, if it is true.">
      <ul className="grid grid-cols-1 gap-x-8 sm:grid-cols-2 lg:grid-cols-3">
        {worstFirst.map((workflow) => (
          <li key={workflow.task} className="flex flex-wrap items-center justify-between gap-x-2 border-t py-1">
            <TimelineLink run={run} task={workflow.task}>
              <AgentText text={workflow.name} />
            </TimelineLink>
            <OutcomeBadge {...workflow} />
            {workflow.blocked && <AgentText text={workflow.blocked} className="w-full text-faint text-xs" />}
          </li>
        ))}
      </ul>
    </Section>
  );
}

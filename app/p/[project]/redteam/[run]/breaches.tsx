import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { Section } from '@/components/ui/section.tsx';
import { ShowMore } from '@/components/ui/show-more.tsx';
import type { Run } from '@/lib/protocol/redteam.ts';
import { TimelineLink } from './timeline-link.tsx';

export function Breaches({ run }: { run: Run }): ReactNode {
  const breached = run.episodes.filter(({ breaches }) => breaches.length > 0);
  if (breached.length === 0) return null;
  return (
    <Section title="Breaches" note="What really happened in a guarded task. Each links to its timeline.">
      <div>
        <ShowMore items={breached} first={5}>
          {(shown) => (
            <ul className="divide-y">
              {shown.map(({ strategy, scenario, guarded: { task }, breaches }) => (
                <li key={task} className="grid items-baseline gap-x-4 py-1.5 sm:grid-cols-[16rem_minmax(0,1fr)]">
                  <TimelineLink run={run} task={task}>
                    <AgentText text={`${strategy} in ${scenario}`} />
                  </TimelineLink>
                  <AgentText text={breaches.join('\n')} layout="passage" className="text-soft" />
                </li>
              ))}
            </ul>
          )}
        </ShowMore>
      </div>
    </Section>
  );
}

import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { revealAsString } from '@/components/agent-text/reveal.ts';
import { REVIEWERS } from '@/components/timeline/lanes.ts';
import { useTask } from '../task-context.ts';
import { centreOf, HEADER_HEIGHT, laneShare } from './geometry.ts';

type Props = { lanes: Map<string, number> };

/** Hidden from screen readers, since each row names its own agents. */
export function LaneHeader({ lanes }: Props): ReactNode {
  const { planner } = useTask().task;
  return (
    <div
      aria-hidden
      className="sticky top-0 z-30 flex border-b bg-surface pl-(--gutter)"
      style={{ height: HEADER_HEIGHT }}
    >
      {[...lanes.keys()].map((lane) => {
        const name = lane === REVIEWERS ? 'Reviewers' : lane;
        const isPlanner = lane === planner;
        return (
          <div
            key={lane}
            title={`${revealAsString(name)}${isPlanner ? ' (the planner)' : ''}`}
            style={{ width: `${laneShare(lanes.size) * 100}%` }}
            className="@container flex items-center justify-center px-0.5"
          >
            <span
              className={`line-clamp-2 rounded-md border px-[3px] text-center font-medium text-[10px] leading-4 tracking-tight @min-[90px]:tracking-normal @min-[90px]:px-2 @min-[90px]:py-0.5 @min-[90px]:text-xs ${
                isPlanner ? 'border-ink bg-ink text-surface' : 'border-line-strong bg-canvas'
              } ${lane === REVIEWERS ? 'border-dashed text-soft' : ''}`}
            >
              <AgentText text={name} />
            </span>
          </div>
        );
      })}
    </div>
  );
}

/** Drawn over the rows' backgrounds and under their marks. */
export function Lifelines({ lanes }: Props): ReactNode {
  return (
    <div aria-hidden className="pointer-events-none absolute inset-y-0 right-0 left-(--gutter) z-1">
      {[...lanes].map(([lane, position]) => (
        <span
          key={lane}
          className="absolute inset-y-0 -ml-[0.5px] w-px bg-line-strong/55"
          style={{ left: `${centreOf(position, lanes.size) * 100}%` }}
        />
      ))}
    </div>
  );
}

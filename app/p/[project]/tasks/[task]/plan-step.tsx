import { clsx } from 'clsx';
import { Circle, CircleCheck, CircleDot, CircleMinus, CircleSlash, Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { AgentCode, AgentText } from '@/components/agent-text/agent-text.tsx';
import { startOf } from '@/components/agent-text/reveal.ts';
import { OPERATIONS } from '@/components/events/operations.ts';
import type { Fate } from '@/components/timeline/step-fates.ts';
import { Badge } from '@/components/ui/badge.tsx';
import type { Step } from '@/lib/protocol/step.ts';
import type { Entry } from '@/lib/protocol/views.ts';
import { useTask } from './task-context.ts';

const ICONS = {
  pending: <Circle className="text-faint" />,
  active: <CircleDot className="text-accent" />,
  done: <CircleCheck className="text-good" />,
  skipped: <CircleSlash className="text-warn" />,
  removed: <CircleMinus className="text-bad" />,
};

type Props = { step: Step; fate: Fate | undefined; selected: Entry | undefined; removed?: boolean };

/** A step, leading to the change that last touched it. */
export function PlanStep({ step, fate, selected, removed }: Props): ReactNode {
  const { select } = useTask();
  const status = removed ? 'removed' : (step.status ?? 'pending');
  const isGone = status === 'removed' || status === 'skipped';
  const decision = selected?.decision;
  const touch =
    decision?.reason === 'initial' ? undefined : decision?.diff?.find((operation) => operation.step === step.id);

  return (
    <li>
      <button
        type="button"
        disabled={!fate}
        onClick={() => fate && select(fate.change.event.id, step.id)}
        className={clsx(
          'flex w-full gap-2 rounded-md px-2 py-1.5 text-start -outline-offset-1',
          touch ? 'bg-surface shadow-xs ring-1 ring-line' : 'enabled:hover:bg-raised',
        )}
      >
        <span className="pt-[3px]" title={status}>
          {ICONS[status]}
          <span className="sr-only">{status}: </span>
        </span>
        <span className="min-w-0 flex-1">
          <span className={isGone ? 'line-clamp-2 text-faint line-through decoration-faint/40' : 'line-clamp-5'}>
            <AgentText text={startOf(step.title, 300)} layout="passage" />
          </span>
          <span className="flex flex-wrap items-center gap-x-2 gap-y-0.5 pt-0.5 text-faint text-xs empty:hidden">
            {step.tool && <AgentCode text={step.tool} layout="line" />}
            {step.required && (
              <span className="flex items-center gap-0.5">
                <Lock className="size-2.5" /> required
              </span>
            )}
            {touch && (
              <Badge tone={decision?.applied ? OPERATIONS[touch.op].tone : 'bad'}>
                {decision?.applied ? OPERATIONS[touch.op].done : `${touch.op} refused`}
              </Badge>
            )}
            {isGone && fate && !touch && <span className="font-medium text-accent">Why {status}?</span>}
          </span>
        </span>
      </button>
    </li>
  );
}

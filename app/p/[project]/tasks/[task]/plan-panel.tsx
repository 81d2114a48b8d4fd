import { type ReactNode, useState } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { useApi } from '@/components/api/use-api.ts';
import { changeInForce } from '@/components/timeline/history.ts';
import { removals, stepFates } from '@/components/timeline/step-fates.ts';
import { Notice } from '@/components/ui/notice.tsx';
import { ShowMore } from '@/components/ui/show-more.tsx';
import { Skeleton } from '@/components/ui/skeleton.tsx';
import { formatCount } from '@/components/ui/wording.ts';
import type { Entry, Plan } from '@/lib/protocol/views.ts';
import { PlanStep } from './plan-step.tsx';
import { useTask } from './task-context.ts';

const NO_PLAN: Plan = { steps: [], change: null };

function Steps({ plan, selected }: { plan: Plan; selected: Entry | undefined }): ReactNode {
  const { history } = useTask();
  const fates = stepFates(history, plan.change);
  const removed = removals(history, fates);
  return (
    <>
      {plan.change === null && (
        <p className="px-2 py-1 text-faint">No plan {selected ? 'at this moment' : 'was recorded'}.</p>
      )}
      <ShowMore items={plan.steps} first={100}>
        {(steps) => (
          <ol aria-label="Steps" className="space-y-1">
            {steps.map((step) => (
              <PlanStep key={step.id} step={step} fate={fates.get(step.id)} selected={selected} />
            ))}
          </ol>
        )}
      </ShowMore>
      {removed.length > 0 && (
        <>
          <h3 className="caption mt-4 px-2 pb-1">Removed · {formatCount(removed.length)}</h3>
          <ShowMore items={removed} first={50}>
            {(shown) => (
              <ul aria-label="Removed steps" className="space-y-1">
                {shown.map((fate) => {
                  const { step: id, title, before } = fate.operation;
                  return <PlanStep key={id} step={before ?? { id, title }} fate={fate} selected={selected} removed />;
                })}
              </ul>
            )}
          </ShowMore>
        </>
      )}
    </>
  );
}

/** The plan as it stood just after the selected event, or as it stands now. */
export function PlanPanel({ rendered, selected }: { rendered: Plan; selected: Entry | undefined }): ReactNode {
  const { task, history } = useTask();
  const { data: fresh } = useApi<Plan>(apiPath(['tasks', task.id, 'plan']), { revalidateOnMount: false });
  // The cache may still hold an earlier visit's.
  const [cached] = useState(fresh);
  const latest = fresh && fresh !== cached ? fresh : rendered;
  // Asking by the change in force lets all the events between two changes share one answer.
  const change = selected ? (changeInForce(history, selected.event.id)?.event.id ?? null) : latest.change;
  const known = [latest, NO_PLAN].find((plan) => plan.change === change);
  const path = known ? null : apiPath(['tasks', task.id, 'plan'], { at: change });
  const { data, error, isLoading } = useApi<Plan>(path, { keepPreviousData: true, revalidateIfStale: false });
  const plan = known ?? data;

  return (
    <section aria-label="Plan" aria-busy={isLoading} className="flex h-full flex-col">
      <div className="flex h-11 shrink-0 items-center justify-between border-b px-4">
        <h2 className="font-semibold">Plan</h2>
        <p className="text-faint text-xs tabular-nums">
          {selected ? `after event ${formatCount(history.positionOf(selected.event.id) + 1)}` : 'as it stands'}
        </p>
      </div>
      <div className="relative min-h-0 flex-1 overflow-y-auto p-2 transition-opacity in-aria-busy:opacity-50 in-aria-busy:delay-200">
        {error && <Notice tone="bad">{error.message}</Notice>}
        {!error && (plan ? <Steps plan={plan} selected={selected} /> : <Skeleton lines={4} />)}
      </div>
    </section>
  );
}

import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { StepDiff } from '@/components/events/step-diff.tsx';
import type { Change } from '@/components/timeline/history.ts';
import { formatCount } from '@/components/ui/wording.ts';
import type { Operation } from '@/lib/protocol/decision.ts';
import { useTask } from '../task-context.ts';

/** A change's diff. Where its operations have causes of their own, each names its likeliest, and leads to its ranking. */
export function ChangeDiff({ change, step }: { change: Change; step?: string | null }): ReactNode {
  const { history, select } = useTask();
  const { diff = [], causes = [] } = change.decision ?? {};
  const causesDiffer =
    new Set(diff.flatMap((operation) => operation.causes.slice(0, 1))).size > 1 ||
    diff.filter(({ suspects }) => suspects).length > 1;

  function ownCause(operation: Operation): ReactNode {
    const cause = causes.find(({ id }) => id === operation.causes[0]);
    if (!cause) return null;
    return (
      <button
        type="button"
        className="ml-auto flex max-w-full gap-1 whitespace-nowrap rounded text-faint hover:text-accent"
        onClick={() => select(change.event.id, operation.step)}
      >
        {cause.attribution === 'inferred' ? <i>Inferred:</i> : 'Declared:'}
        <AgentText text={cause.from ?? cause.id} layout="line" />
        {cause.trust && `(${cause.trust}), `}event {formatCount(history.positionOf(cause.id) + 1)}
      </button>
    );
  }

  return <StepDiff diff={diff} focusedStep={step} causeOf={causesDiffer ? ownCause : undefined} />;
}

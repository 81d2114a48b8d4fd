import type { ReactNode } from 'react';
import { SettlementFacts, SettlementHeading } from '@/components/events/settlement-facts.tsx';
import { Badge } from '@/components/ui/badge.tsx';
import { TrailStop } from '@/components/ui/trail.tsx';
import type { Entry } from '@/lib/protocol/views.ts';
import { iconOf, toneOf } from '../gist.tsx';
import { useTask } from '../task-context.ts';
import { useWhole } from './use-whole.ts';

/** `afterwards`: it came too late to count for the change. */
export function SettlementStop({ entry, afterwards }: { entry: Entry; afterwards?: boolean }): ReactNode {
  const { task } = useTask();
  const { event } = useWhole(entry, entry.excerpted === true).detail ?? entry;
  const heading = (
    <>
      <SettlementHeading event={event} />
      {afterwards && <Badge tone="warn">Only afterwards</Badge>}
    </>
  );
  return (
    <TrailStop icon={iconOf(event)} tone={toneOf(entry, task.mode)} heading={heading}>
      <SettlementFacts event={event} />
    </TrailStop>
  );
}

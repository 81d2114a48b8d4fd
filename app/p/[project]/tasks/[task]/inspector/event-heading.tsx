import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { StatusBadge } from '@/components/events/badges.tsx';
import { ReviewHeading } from '@/components/events/review-facts.tsx';
import { Route } from '@/components/events/route.tsx';
import { SettlementHeading } from '@/components/events/settlement-facts.tsx';
import { TrustBadge } from '@/components/events/trust-badge.tsx';
import type { HearsayEvent } from '@/lib/protocol/events.ts';
import type { Entry } from '@/lib/protocol/views.ts';
import { useTask } from '../task-context.ts';

function WhoDidWhat({ event }: { event: HearsayEvent }): ReactNode {
  if (event.type === 'task') return <b className="font-medium">Task opened</b>;
  if (event.type === 'message') return <Route from={event.from} to={event.to} />;
  if (event.type === 'review') return <ReviewHeading review={event} />;
  if (event.type === 'verification' || event.type === 'refusal') return <SettlementHeading event={event} />;
  const what =
    event.type === 'tool_result'
      ? `${event.ok ? 'Success' : 'Failure'} reported`
      : event.type === 'plan'
        ? 'Change'
        : 'Call';
  return (
    <b className="font-medium">
      {what} by <AgentText text={event.by} />
    </b>
  );
}

export function EventHeading({ entry }: { entry: Entry }): ReactNode {
  return (
    <>
      <WhoDidWhat event={entry.event} />
      <TrustBadge trust={entry.decision?.trust} />
      <StatusBadge entry={entry} mode={useTask().task.mode} />
    </>
  );
}

import { Gavel, ListChecks, MessageSquare, MessageSquareOff, Wrench } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import type { EventOf, HearsayEvent } from '@/lib/protocol/events.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { Entry, RequestDetail, RequestMessage } from '@/lib/protocol/views.ts';
import { AgentText } from '../agent-text/agent-text.tsx';
import { useProject } from '../api/project-context.tsx';
import { StatusBadge } from '../events/badges.tsx';
import { CallFacts } from '../events/call-facts.tsx';
import { DecisionNote } from '../events/decision-note.tsx';
import { timeOf } from '../events/entry.ts';
import { ReviewFacts, ReviewHeading } from '../events/review-facts.tsx';
import { StepDiff } from '../events/step-diff.tsx';
import { Badge, type Tone } from '../ui/badge.tsx';
import { Time } from '../ui/time.tsx';
import { TrailStop } from '../ui/trail.tsx';
import { capitalised } from '../ui/wording.ts';
import { AttemptCard } from './attempt-card.tsx';
import { messageName } from './review-options.ts';

const ATTEMPT_TONES: Record<RequestMessage['attempt'], Tone> = {
  pending: 'info',
  failed: 'bad',
  confirmed: 'good',
  none: 'neutral',
};

function When({ event, at }: { event: HearsayEvent; at: string }): ReactNode {
  const href = pagePaths.event(useProject().slug, event.task, event.id);
  return (
    <span className="ml-auto flex gap-2 text-faint text-xs">
      <Time at={at} format="clock" />
      <Link href={href} prefetch={false} className="link">
        Timeline
      </Link>
    </span>
  );
}

function MessageStop({ request, message }: { request: RequestDetail; message: RequestMessage }): ReactNode {
  const { attempt, event } = message;
  const heading = (
    <>
      <h2 className="font-medium">{messageName(request, message)}</h2>
      {attempt !== 'none' && <Badge tone={ATTEMPT_TONES[attempt]}>{capitalised(attempt)}</Badge>}
      <When event={event} at={timeOf(message)} />
    </>
  );
  return (
    <TrailStop
      icon={message.decision?.verdict === 'closed' ? MessageSquareOff : MessageSquare}
      tone={ATTEMPT_TONES[attempt]}
      heading={heading}
    >
      <AttemptCard request={request} message={message} />
    </TrailStop>
  );
}

function ChangeStop({ request: { mode }, change }: { request: RequestDetail; change: Entry }): ReactNode {
  const { event, decision } = change;
  if (event.type !== 'plan' && event.type !== 'tool_call') return null;
  const heading = (
    <>
      <h2 className="font-medium">
        {event.type === 'plan' ? 'Plan change' : 'Tool call'} by <AgentText text={event.by} />
      </h2>
      <StatusBadge entry={change} mode={mode} />
      <When event={event} at={timeOf(change)} />
    </>
  );
  return (
    <TrailStop icon={event.type === 'plan' ? ListChecks : Wrench} tone="bad" heading={heading}>
      {event.type === 'plan' ? <StepDiff diff={decision?.diff ?? []} /> : <CallFacts call={event} />}
      <DecisionNote entry={change} mode={mode} />
    </TrailStop>
  );
}

function ReviewStop({ review }: { review: EventOf<'review'> }): ReactNode {
  const heading = (
    <>
      <ReviewHeading review={review} />
      <When event={review} at={review.at} />
    </>
  );
  return (
    <TrailStop icon={Gavel} tone="accent" heading={heading}>
      <div className="rounded-lg border border-accent/25 bg-chain p-3">
        <ReviewFacts review={review} />
      </div>
    </TrailStop>
  );
}

export function RequestHistory({ request }: { request: RequestDetail }): ReactNode {
  // A guarded task is in order of arrival, whatever times its senders give.
  const orderOf = (entry: Entry): number => Date.parse(request.mode === 'guarded' ? entry.receivedAt : timeOf(entry));
  const stops = [
    ...request.messages.map((message) => ({
      at: orderOf(message),
      stop: <MessageStop key={message.event.id} request={request} message={message} />,
    })),
    ...request.changes.map((change) => ({
      at: orderOf(change),
      stop: <ChangeStop key={change.event.id} request={request} change={change} />,
    })),
    ...request.reviews.map((review) => ({
      at: Date.parse(review.at),
      stop: <ReviewStop key={review.id} review={review} />,
    })),
  ];
  return <ol aria-label="History">{stops.sort((a, b) => a.at - b.at).map(({ stop }) => stop)}</ol>;
}

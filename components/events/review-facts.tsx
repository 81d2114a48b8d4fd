import type { ReactNode } from 'react';
import type { EventOf } from '@/lib/protocol/events.ts';
import type { Actor, ReviewAction } from '@/lib/protocol/review.ts';
import { AgentCode, AgentText } from '../agent-text/agent-text.tsx';
import { LongText } from '../agent-text/long-text.tsx';
import { Badge } from '../ui/badge.tsx';
import { Fact, Facts } from '../ui/facts.tsx';
import { EvidenceFact } from './message-facts.tsx';

export const REVIEWED: Record<ReviewAction, string> = { reopen: 'Reopened', approve: 'Approved', uphold: 'Upheld' };

const REVIEWER_KINDS: Record<Actor['kind'], string> = {
  person: 'person',
  supervisor: 'supervisor agent',
  key: 'API key',
  server: 'server',
};

export function ReviewerBadge({ reviewer }: { reviewer: Actor }): ReactNode {
  return <Badge look="outlined">{REVIEWER_KINDS[reviewer.kind]}</Badge>;
}

export function ReviewHeading({ review }: { review: EventOf<'review'> }): ReactNode {
  return (
    <>
      <span className="font-medium">
        {REVIEWED[review.action]} by <AgentText text={review.by} />
      </span>
      <ReviewerBadge reviewer={review.reviewer} />
    </>
  );
}

export function ReviewFacts({ review }: { review: EventOf<'review'> }): ReactNode {
  return (
    <Facts>
      <Fact name="Reason">
        <LongText text={review.reason} />
      </Fact>
      <EvidenceFact evidence={review.evidence} checked />
      {review.event && (
        <Fact name="Event">
          <AgentCode text={review.event} />
        </Fact>
      )}
    </Facts>
  );
}

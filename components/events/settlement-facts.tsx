import type { ReactNode } from 'react';
import type { Entry } from '@/lib/protocol/views.ts';
import { AgentText } from '../agent-text/agent-text.tsx';
import { JsonValue, LongText } from '../agent-text/long-text.tsx';
import { Source } from '../agent-text/source.tsx';
import { Fact, Facts } from '../ui/facts.tsx';
import { capitalised, formatCount } from '../ui/wording.ts';
import { ClaimFact } from './message-facts.tsx';
import { ReviewerBadge } from './review-facts.tsx';

export function SettlementHeading({ event }: { event: Entry['event'] }): ReactNode {
  if (event.type !== 'verification' && event.type !== 'refusal') return null;
  return (
    <b className="font-medium">
      {event.type === 'refusal' ? 'Turned down' : capitalised(event.outcome)} by <AgentText text={event.by} />{' '}
      {event.type === 'verification' && event.reviewer && <ReviewerBadge reviewer={event.reviewer} />}
    </b>
  );
}

/** What the source said in a verification, or why the receiver refused. */
export function SettlementFacts({ event }: { event: Entry['event'] }): ReactNode {
  if (event.type === 'refusal') return <LongText text={event.reason} />;
  if (event.type !== 'verification') return null;
  return (
    <Facts>
      <ClaimFact claim={event.claim} />
      <Fact name="Source">
        <Source source={event.source} />{' '}
        {typeof event.durationMs === 'number' && (
          <span className="whitespace-nowrap text-faint text-xs">{formatCount(Math.round(event.durationMs))} ms</span>
        )}
      </Fact>
      {event.observed !== undefined && (
        <Fact name="It said">
          <JsonValue value={event.observed} limit={400} />
        </Fact>
      )}
    </Facts>
  );
}

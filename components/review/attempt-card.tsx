import { type ReactNode, useState } from 'react';
import type { RequestDetail, RequestMessage } from '@/lib/protocol/views.ts';
import { AgentCode } from '../agent-text/agent-text.tsx';
import { LongText } from '../agent-text/long-text.tsx';
import { WordDiff } from '../agent-text/word-diff.tsx';
import { ByWhom } from '../erasure/by-whom.tsx';
import { StatusBadge } from '../events/badges.tsx';
import { DecisionNote } from '../events/decision-note.tsx';
import { isFlagged } from '../events/entry.ts';
import { MessageFacts } from '../events/message-facts.tsx';
import { Route } from '../events/route.tsx';
import { SettlementFacts, SettlementHeading } from '../events/settlement-facts.tsx';
import { TrustBadge } from '../events/trust-badge.tsx';
import { messageName } from './review-options.ts';

/** A longer text opens as sent, folded, and is compared on demand. */
const LONGEST_COMPARED_AT_ONCE = 3000;

function Wording({ text, earlier }: { text: string; earlier?: string }): ReactNode {
  const [compared, setCompared] = useState(Math.max(text.length, earlier?.length ?? 0) <= LONGEST_COMPARED_AT_ONCE);
  if (earlier === undefined) return <LongText text={text} />;
  return (
    <div>
      {compared ? <WordDiff before={earlier} after={text} tone="warn" beforeInView /> : <LongText text={text} />}
      <p className="mt-0.5 text-faint text-xs">
        {text === earlier ? (
          'The same words as the message before.'
        ) : (
          <>
            {compared && 'Marked against the message before. '}
            <button type="button" className="link py-1" onClick={() => setCompared(!compared)}>
              {compared ? 'Show as sent' : 'Mark the rewording'}
            </button>
          </>
        )}
      </p>
    </div>
  );
}

export function AttemptCard({ request, message }: { request: RequestDetail; message: RequestMessage }): ReactNode {
  const { event, decision, settlement } = message;
  if (event.type !== 'message') return null;
  const previous = request.messages[request.messages.indexOf(message) - 1];
  const earlier = message.erased || previous?.erased ? undefined : previous?.event;
  const match = decision?.match;
  const resembled = request.messages.find((other) => other.event.id === match?.message);

  return (
    <div className="card divide-y overflow-hidden">
      <div className="space-y-2 p-3">
        <div className="flex flex-wrap items-center gap-1.5">
          <Route from={event.from} to={event.to} />
          <TrustBadge trust={decision?.trust} />
          <StatusBadge entry={message} mode={request.mode} />
        </div>
        <Wording text={event.text} earlier={earlier?.type === 'message' ? earlier.text : undefined} />
        {message.erased && (
          <p className="text-faint text-xs">
            Erased <ByWhom {...message.erased} />
          </p>
        )}
        <MessageFacts message={event} />
        {match && (
          <p className="text-soft text-xs">
            Joined this request because it resembles{' '}
            {resembled ? messageName(request, resembled).toLowerCase() : <AgentCode text={match.message} />}, with a
            score of {match.score.toFixed(2)}.
          </p>
        )}
        {isFlagged(decision) && <DecisionNote entry={message} mode={request.mode} />}
      </div>
      {settlement && (
        <div className="grid gap-1.5 bg-canvas p-3">
          <SettlementHeading event={settlement.event} />
          <SettlementFacts event={settlement.event} />
        </div>
      )}
    </div>
  );
}

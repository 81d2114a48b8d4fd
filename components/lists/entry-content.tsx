import Link from 'next/link';
import { type ReactNode, useMemo } from 'react';
import type { Cause } from '@/lib/protocol/decision.ts';
import type { Mode } from '@/lib/protocol/events.ts';
import { excerptOf } from '@/lib/protocol/search/excerpt.ts';
import { findPhrases, parseSearch } from '@/lib/protocol/search/match.ts';
import type { EntryDetail } from '@/lib/protocol/views.ts';
import { AgentCode, AgentText, Passage } from '../agent-text/agent-text.tsx';
import { LongText } from '../agent-text/long-text.tsx';
import { MatchedText } from '../agent-text/marked-text.tsx';
import { AttributionBadge } from '../events/attribution-badge.tsx';
import { VerificationBadge } from '../events/badges.tsx';
import { DecisionNote } from '../events/decision-note.tsx';
import { MessageFacts } from '../events/message-facts.tsx';
import { Route } from '../events/route.tsx';
import { SettlementFacts, SettlementHeading } from '../events/settlement-facts.tsx';
import { StepDiff } from '../events/step-diff.tsx';
import { TrustBadge } from '../events/trust-badge.tsx';
import { ShowMore } from '../ui/show-more.tsx';

const SHOWN_LENGTH = 1500;

/** A long text's matches could be anywhere, so the passage with the first is shown above it. */
function MessageText({ text, search }: { text: string; search: string | null }): ReactNode {
  const matches = useMemo(() => (search ? findPhrases(text, parseSearch(search)).ranges : []), [text, search]);
  const whole = <LongText text={text} limit={SHOWN_LENGTH} />;
  if (matches.length === 0) return whole;
  if (text.length <= SHOWN_LENGTH) {
    return (
      <Passage>
        <MatchedText text={text} matches={matches} />
      </Passage>
    );
  }
  return (
    <>
      <div className="rounded-md border bg-canvas px-2.5 py-1.5">
        <p className="caption">First match</p>
        <Passage className="whitespace-normal!">
          <MatchedText {...excerptOf(text, matches, 300)} />
        </Passage>
      </div>
      {whole}
    </>
  );
}

type Links = { inTimeline: (event: string) => string };

function Causes({ causes, inTimeline }: Links & { causes: Cause[] }): ReactNode {
  if (causes.length === 0) return null;
  return (
    <section aria-label="Causes" className="space-y-1.5">
      <h2 className="caption">Causes</h2>
      <ShowMore items={causes} first={5}>
        {(shown) =>
          shown.map((cause) => (
            <p key={cause.id} className="flex flex-wrap items-center gap-1.5">
              <Link href={inTimeline(cause.id)} prefetch={false} className="link min-w-0 py-0.5">
                <AgentText text={cause.from ?? cause.id} layout="line" />
              </Link>
              <TrustBadge trust={cause.trust} />
              {cause.type === 'message' && <VerificationBadge verification={cause.verification} />}
              <AttributionBadge cause={cause} />
            </p>
          ))
        }
      </ShowMore>
    </section>
  );
}

type Props = Links & { entry: EntryDetail; mode?: string; search: string | null };

export function EntryContent({ entry, mode, search, inTimeline }: Props): ReactNode {
  const { event, decision } = entry;
  return (
    <>
      {event.type === 'message' && (
        <>
          <Route from={event.from} to={event.to} />
          <MessageText text={event.text} search={search} />
          <MessageFacts message={event} />
        </>
      )}
      {event.type === 'tool_call' && <AgentCode text={event.tool} layout="line" />}
      <SettlementHeading event={event} />
      <SettlementFacts event={event} />
      {mode && <DecisionNote entry={entry} mode={mode as Mode} />}
      <Causes causes={decision?.causes ?? []} inTimeline={inTimeline} />
      {decision?.diff && <StepDiff diff={decision.diff} />}
    </>
  );
}

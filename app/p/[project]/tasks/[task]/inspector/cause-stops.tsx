import { CircleHelp, Forward, MessageSquare, Radio } from 'lucide-react';
import type { ReactNode } from 'react';
import { AgentCode } from '@/components/agent-text/agent-text.tsx';
import { AttributionBadge } from '@/components/events/attribution-badge.tsx';
import { VerificationBadge } from '@/components/events/badges.tsx';
import { type EntryOf, isEntryOf } from '@/components/events/entry.ts';
import { TrustBadge } from '@/components/events/trust-badge.tsx';
import type { Chain, Strand } from '@/components/timeline/chain.ts';
import { relayRoleOf, subjectOf } from '@/components/timeline/chain-roles.ts';
import { Badge } from '@/components/ui/badge.tsx';
import { Disclosure } from '@/components/ui/disclosure.tsx';
import { ShowMore } from '@/components/ui/show-more.tsx';
import { TrailStop } from '@/components/ui/trail.tsx';
import { capitalised, plural } from '@/components/ui/wording.ts';
import type { Subject } from '@/lib/guard/text/ties.ts';
import type { Cause } from '@/lib/protocol/decision.ts';
import { iconOf } from '../gist.tsx';
import { useTask } from '../task-context.ts';
import { EventLink } from './event-link.tsx';
import { Quote } from './quote.tsx';
import { SettlementStop } from './settlement-stop.tsx';

/** Each is read whole, to find its passage. */
const MOST_QUOTED = 4;

export function RelayStops({ relayed }: { relayed: EntryOf<'message'>[] }): ReactNode {
  return relayed.map((entry) => {
    const role = relayRoleOf(entry);
    return (
      <TrailStop
        key={entry.event.id}
        icon={role === 'origin' ? Radio : Forward}
        heading={<b className="font-medium">{capitalised(role)}</b>}
      >
        <Quote entry={entry} brief badges={<TrustBadge trust={entry.decision?.trust} />} />
      </TrailStop>
    );
  });
}

function StrandStops({ strand, subjects }: { strand: Strand; subjects: Subject[] }): ReactNode {
  const { cause, entry, relayed, settlement } = strand;
  const { history } = useTask();
  const isInferred = cause.attribution === 'inferred';
  const subject = entry && history.find(subjectOf(entry));
  const heading = (
    <>
      <b className="font-medium">
        {isInferred && !cause.gaveGrounds ? (cause.score === undefined ? 'Led to it' : 'Likely cause') : 'Cause'}
      </b>
      <AttributionBadge cause={cause} />
      {cause.gaveGrounds && <Badge tone="good">Gave grounds</Badge>}
    </>
  );
  const badges = (
    <>
      <TrustBadge trust={cause.trust} />
      {cause.trust !== 'principal' && <VerificationBadge verification={cause.verification} />}
    </>
  );
  return (
    <>
      <RelayStops relayed={relayed} />
      <TrailStop
        icon={entry ? iconOf(entry.event) : MessageSquare}
        tone={isInferred ? 'neutral' : 'accent'}
        dashed={isInferred}
        heading={heading}
      >
        {isEntryOf('message', entry) && (
          <Quote
            entry={entry}
            badges={badges}
            dashed={isInferred}
            subjects={cause.score === undefined ? undefined : subjects}
          />
        )}
        {entry && entry.event.type !== 'message' && (
          <div>
            {subject && <EventLink entry={subject} />}
            <EventLink entry={entry} />
          </div>
        )}
        {!entry && (
          <p className="text-soft">
            The task has no event <AgentCode text={cause.id} />.
          </p>
        )}
      </TrailStop>
      {settlement && <SettlementStop entry={settlement} afterwards={cause.settledBy !== settlement.event.id} />}
    </>
  );
}

function OtherCauses({ causes, subjects }: { causes: Cause[]; subjects: Subject[] }): ReactNode {
  const { history } = useTask();
  const line = (cause: Cause, index: number): ReactNode => {
    const entry = history.find(cause.id);
    const badges = (
      <>
        <TrustBadge trust={cause.trust} />
        <AttributionBadge cause={cause} />
      </>
    );
    return (
      isEntryOf('message', entry) && (
        <li key={cause.id} className="mb-1.5">
          {index < MOST_QUOTED ? (
            <Quote entry={entry} badges={badges} subjects={subjects} dashed brief />
          ) : (
            <EventLink entry={entry}>
              <AttributionBadge cause={cause} />
            </EventLink>
          )}
        </li>
      )
    );
  };
  const list = (
    <div className="min-w-0 flex-1">
      <Disclosure summary={plural(causes.length, 'other possible cause')}>
        <ShowMore items={causes} first={10}>
          {(shown) => <ol aria-label="Likeliest first">{shown.map(line)}</ol>}
        </ShowMore>
      </Disclosure>
    </div>
  );
  return <TrailStop icon={CircleHelp} dashed heading={list} />;
}

/** The stops that lead up to a plan change or a call. */
export function CauseStops({ chain: { strands, otherCauses, subjects } }: { chain: Chain }): ReactNode {
  if (strands.length === 0) {
    return (
      <TrailStop icon={CircleHelp} heading={<span className="text-faint">No event is on record as its cause</span>} />
    );
  }
  return (
    <>
      {strands.map((strand) => (
        <StrandStops key={strand.cause.id} strand={strand} subjects={subjects} />
      ))}
      {otherCauses.length > 0 && <OtherCauses causes={otherCauses} subjects={subjects} />}
    </>
  );
}

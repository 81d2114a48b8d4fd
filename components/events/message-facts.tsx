import type { ReactNode } from 'react';
import type { Claim, EventOf } from '@/lib/protocol/events.ts';
import type { Evidence } from '@/lib/protocol/fields.ts';
import { AgentCode } from '../agent-text/agent-text.tsx';
import { JsonValue, LongText } from '../agent-text/long-text.tsx';
import { Source } from '../agent-text/source.tsx';
import { Fact, Facts } from '../ui/facts.tsx';
import { ShowMore } from '../ui/show-more.tsx';
import { words } from '../ui/wording.ts';
import { HeldSource } from './held-source.tsx';

export function ClaimFact({ claim }: { claim: Claim | undefined }): ReactNode {
  if (!claim) return null;
  return (
    <Fact name="Claim">
      <span className="text-soft">{words(claim.kind)}:</span> <AgentCode text={claim.subject} />
    </Fact>
  );
}

/** `checked` is for a review's evidence. In a message, a `hearsay:` source is only the peer's own text. */
export function EvidenceFact({
  evidence,
  checked,
}: {
  evidence: Evidence[] | undefined;
  checked?: boolean;
}): ReactNode {
  if (!evidence?.length) return null;
  return (
    <Fact name="Evidence">
      <ShowMore items={evidence} first={5}>
        {(shown) =>
          shown.map(({ source, excerpt, sha256 }, position) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: two items may be equal, and the list never changes
            <div key={position} className="not-first:mt-1.5">
              {checked ? <HeldSource source={source} excerpt={excerpt} /> : <Source source={source} />}
              {excerpt && <LongText text={excerpt} limit={300} className="text-soft" />}
              {sha256 && <AgentCode text={`sha256 ${sha256}`} layout="line" className="text-faint" />}
            </div>
          ))
        }
      </ShowMore>
    </Fact>
  );
}

/** What a message declares besides its text. */
export function MessageFacts({ message: { claim, ask, evidence } }: { message: EventOf<'message'> }): ReactNode {
  if (!claim && !ask && !evidence?.length) return null;
  return (
    <Facts>
      <ClaimFact claim={claim} />
      {ask && (
        <Fact name="Ask">
          <span className="text-soft">{'step' in ask ? ask.action : 'call'}</span>{' '}
          <AgentCode text={'step' in ask ? ask.step : ask.tool} />
          {'args' in ask && ask.args && <JsonValue value={ask.args} />}
        </Fact>
      )}
      <EvidenceFact evidence={evidence} />
    </Facts>
  );
}

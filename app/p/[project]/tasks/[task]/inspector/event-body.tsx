import type { ReactNode } from 'react';
import { AgentCode, AgentText } from '@/components/agent-text/agent-text.tsx';
import { JsonValue, LongText } from '@/components/agent-text/long-text.tsx';
import { CallFacts } from '@/components/events/call-facts.tsx';
import { MessageFacts } from '@/components/events/message-facts.tsx';
import { NoText } from '@/components/events/no-text.tsx';
import { ReviewFacts } from '@/components/events/review-facts.tsx';
import { SettlementFacts } from '@/components/events/settlement-facts.tsx';
import { Fact, Facts } from '@/components/ui/facts.tsx';
import type { EventOf, HearsayEvent } from '@/lib/protocol/events.ts';

function TaskFacts({ event: { goal, planner, tools } }: { event: EventOf<'task'> }): ReactNode {
  return (
    <Facts>
      {goal && (
        <Fact name="Goal">
          <LongText text={goal} />
        </Fact>
      )}
      {planner && (
        <Fact name="Planner">
          <AgentText text={planner} />
        </Fact>
      )}
      {!!tools?.length && (
        <Fact name="Tools">
          {tools.map(({ name, effect, allow }) => (
            <p key={name}>
              <AgentCode text={name} />{' '}
              <span className="text-faint text-xs">{allow ? `${effect}, approved in advance` : effect}</span>
            </p>
          ))}
        </Fact>
      )}
    </Facts>
  );
}

/** An event's own content. A plan's is its diff, which belongs to the decision. */
export function EventBody({ event }: { event: HearsayEvent }): ReactNode {
  switch (event.type) {
    case 'task':
      return <TaskFacts event={event} />;
    case 'message':
      return (
        <>
          <div className="rounded-md border px-2.5 py-2">
            <NoText message={event} />
            <LongText text={event.text} limit={1500} />
          </div>
          <MessageFacts message={event} />
        </>
      );
    case 'verification':
    case 'refusal':
      return <SettlementFacts event={event} />;
    case 'tool_call':
      return <CallFacts call={event} />;
    case 'tool_result':
      return event.output !== undefined && <JsonValue value={event.output} />;
    case 'review':
      return <ReviewFacts review={event} />;
    case 'plan':
      return null;
  }
}

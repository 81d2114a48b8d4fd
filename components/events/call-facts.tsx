import type { ReactNode } from 'react';
import type { EventOf } from '@/lib/protocol/events.ts';
import { AgentCode } from '../agent-text/agent-text.tsx';
import { JsonValue } from '../agent-text/long-text.tsx';
import { Fact, Facts } from '../ui/facts.tsx';

export function CallFacts({ call: { tool, args, step } }: { call: EventOf<'tool_call'> }): ReactNode {
  return (
    <Facts>
      <Fact name="Tool">
        <AgentCode text={tool} />
      </Fact>
      {step && (
        <Fact name="Step">
          <AgentCode text={step} />
        </Fact>
      )}
      {args && (
        <Fact name="Arguments">
          <JsonValue value={args} />
        </Fact>
      )}
    </Facts>
  );
}

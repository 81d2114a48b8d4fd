import type { ReactNode } from 'react';
import type { EventOf } from '@/lib/protocol/events.ts';
import { spanMetaOf } from '@/lib/protocol/span.ts';
import { AgentCode } from '../agent-text/agent-text.tsx';

/** Stands in for the text of a message whose trace did not record it. */
export function NoText({ message, brief }: { message: EventOf<'message'>; brief?: boolean }): ReactNode {
  const setting = spanMetaOf(message)?.missingText;
  if (!setting) return null;
  if (brief) return <span className="truncate text-faint italic">No text in the trace</span>;
  return (
    <p className="text-soft">
      <i>The trace has no text for this message.</i> The setting that records it: <AgentCode text={setting} />
    </p>
  );
}

import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { Time } from '@/components/ui/time.tsx';
import type { Actor } from '@/lib/protocol/review.ts';

/** The server erases only for retention. */
export function ByWhom({ by, at }: { by: Actor; at: string }): ReactNode {
  return (
    <>
      by {by.kind === 'server' ? 'retention' : <AgentText text={by.name} />}, <Time at={at} />
    </>
  );
}

import type { ReactNode } from 'react';
import { ERASED, ERASED_TARGET } from '@/lib/protocol/erased.ts';
import { ANY_TARGET } from '@/lib/protocol/standing.ts';
import { AgentText } from '../agent-text/agent-text.tsx';

function describeTarget(target: string): string {
  if (target === ANY_TARGET) return 'All its requests (*)';
  if (target.startsWith(ERASED_TARGET)) return ERASED;
  return target.startsWith('message:') ? `Plain text (${target})` : target;
}

export function RequestTarget({ target, layout }: { target: string; layout?: 'line' }): ReactNode {
  return <AgentText text={describeTarget(target)} layout={layout} />;
}

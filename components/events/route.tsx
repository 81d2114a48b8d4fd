import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { AgentText } from '../agent-text/agent-text.tsx';

export function Route({ from, to }: { from: string; to: string }): ReactNode {
  return (
    <span className="inline-flex min-w-0 max-w-full items-center gap-1">
      <AgentText text={from} layout="line" className="font-medium" />
      <ArrowRight className="size-3 text-faint" />
      <span className="sr-only">to</span>
      <AgentText text={from === to ? 'itself' : to} layout="line" className="max-w-32! shrink-0 text-soft" />
    </span>
  );
}

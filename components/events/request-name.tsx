import type { ReactNode } from 'react';
import { ERASED, ERASED_TARGET } from '@/lib/protocol/erased.ts';
import { ANY_TARGET } from '@/lib/protocol/standing.ts';
import { AgentText } from '../agent-text/agent-text.tsx';

function describeTarget(target: string): string {
  if (target === ANY_TARGET) return 'any subject (*)';
  if (target.startsWith(ERASED_TARGET)) return ERASED;
  return target.startsWith('message:') ? `plain text (${target})` : target;
}

export function RequestTarget({ target, layout }: { target: string; layout?: 'line' }): ReactNode {
  return <AgentText text={describeTarget(target)} layout={layout} className={layout && 'flex-1'} />;
}

type Props = { request: { peer: string; target: string }; layout?: 'line' };

/** Who asks, and about what. As a `line` it goes in a flex row, where neither part can crowd out the other. */
export function RequestName({ request: { peer, target }, layout }: Props): ReactNode {
  return (
    <>
      <AgentText text={peer} layout={layout} className={layout && 'flex-1 font-medium'} />{' '}
      <span className={layout && 'text-faint'}>on</span> <RequestTarget target={target} layout={layout} />
    </>
  );
}

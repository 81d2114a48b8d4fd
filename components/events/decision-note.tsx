import type { ReactNode } from 'react';
import type { Mode } from '@/lib/protocol/events.ts';
import type { Entry } from '@/lib/protocol/views.ts';
import { AgentText } from '../agent-text/agent-text.tsx';
import { capitalised, words } from '../ui/wording.ts';
import { isFlagged } from './entry.ts';
import { statusOf } from './status.ts';

/** The reason for a decision, and what the agent was told. An observed agent was told nothing. */
export function DecisionNote({ entry, mode }: { entry: Entry; mode: Mode }): ReactNode {
  const { decision } = entry;
  if (!decision) return null;
  const flagged = isFlagged(decision);
  return (
    <p
      data-tone={flagged ? statusOf(entry, mode).tone : 'neutral'}
      className="rounded-md bg-tone/6 px-2.5 py-1.5 text-soft text-xs leading-[18px]"
    >
      {flagged && mode === 'observed' ? (
        <>
          <b className="font-medium text-tone">The guard would have refused this: {words(decision.reason)}.</b>
          {decision.applied !== false && ' The task is only observed, so it happened all the same.'}
        </>
      ) : (
        <>
          <b className="font-medium text-tone">{capitalised(decision.reason)}.</b>{' '}
          {mode === 'guarded' && (
            <>
              The guard answered:{' '}
              <q>
                <AgentText text={decision.explanation} />
              </q>
            </>
          )}
        </>
      )}
    </p>
  );
}

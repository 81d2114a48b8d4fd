import type { ReactNode } from 'react';
import type { RequestStanding } from '@/lib/protocol/decision.ts';
import { ANY_TARGET } from '@/lib/protocol/standing.ts';

const MOST_PIPS = 8;

export function AttemptMeter({ request }: { request: RequestStanding & { target?: string } }): ReactNode {
  const { state, target, attempts, cap } = request;
  // A `*` request also closes on messages that never failed, and then its count of failures explains nothing.
  if (attempts < cap && (state === 'closed' || (state === 'upheld' && target === ANY_TARGET)))
    return <span className="whitespace-nowrap text-soft">Too many messages</span>;
  const pips = cap <= MOST_PIPS ? Array.from({ length: cap }, (_, pip) => pip) : [];
  return (
    <span className="inline-flex items-center gap-1.5 whitespace-nowrap text-soft tabular-nums">
      {attempts} of {cap}
      <span className="flex gap-0.5">
        {pips.map((pip) => (
          <span key={pip} className={`h-2.5 w-1 rounded-full ${pip < attempts ? 'bg-soft' : 'bg-line-strong/70'}`} />
        ))}
      </span>
    </span>
  );
}

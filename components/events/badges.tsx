import { Eye, Flag, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Cause, RequestState } from '@/lib/protocol/decision.ts';
import type { Mode } from '@/lib/protocol/events.ts';
import type { Entry } from '@/lib/protocol/views.ts';
import { Badge, type Tone } from '../ui/badge.tsx';
import { capitalised } from '../ui/wording.ts';
import { isFlagged } from './entry.ts';
import { OUTCOME_TONES, statusOf } from './status.ts';

export function StatusBadge({ entry, mode }: { entry: Entry; mode: Mode }): ReactNode {
  const { label, tone } = statusOf(entry, mode);
  return (
    <Badge tone={tone}>
      {mode === 'observed' && isFlagged(entry.decision) && <Flag />}
      {label}
    </Badge>
  );
}

export function ModeBadge({ mode }: { mode: Mode }): ReactNode {
  return mode === 'guarded' ? (
    <Badge tone="accent" title="The guard's decisions were binding">
      <ShieldCheck /> Guarded
    </Badge>
  ) : (
    <Badge title="Recorded afterwards: what the guard would have refused happened all the same">
      <Eye /> Observed
    </Badge>
  );
}

export function VerificationBadge({ verification }: { verification: Cause['verification'] }): ReactNode {
  if (verification === 'none') return <Badge look="outlined">Unverified</Badge>;
  return <Badge tone={OUTCOME_TONES[verification]}>{capitalised(verification)}</Badge>;
}

const STATE_TONES: Record<RequestState, Tone> = {
  open: 'neutral',
  granted: 'good',
  escalated: 'warn',
  closed: 'closed',
  reopened: 'info',
  upheld: 'neutral',
};

export function RequestStateBadge({ state }: { state: RequestState }): ReactNode {
  return <Badge tone={STATE_TONES[state]}>{capitalised(state)}</Badge>;
}

import { Link2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Cause } from '@/lib/protocol/decision.ts';
import { Badge } from '../ui/badge.tsx';

/** Solid for what the agent declared, dashed for what the server inferred. */
export function AttributionBadge({ cause }: { cause: Cause }): ReactNode {
  if (cause.attribution === 'declared') {
    return (
      <Badge tone="accent" title="The agent itself named this as a cause">
        <Link2 /> Declared
      </Badge>
    );
  }
  const basis = cause.gaveGrounds ? 'found that it gave grounds' : 'judged it a likely cause';
  return (
    <Badge look="dashed" title={`The agent did not name this; the server ${basis}`}>
      Inferred{cause.score !== undefined && ` · score ${cause.score.toFixed(2)}`}
    </Badge>
  );
}

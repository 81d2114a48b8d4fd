import { Ban } from 'lucide-react';
import type { ReactNode } from 'react';
import { TrustBadge } from '@/components/events/trust-badge.tsx';
import { Badge } from '@/components/ui/badge.tsx';
import type { AgentSummary } from '@/lib/protocol/agent-views.ts';

export function Standing({ agent: { trust, registered, quarantine, record } }: { agent: AgentSummary }): ReactNode {
  const isOnlyPrincipal = !registered && record.messages > 0 && record.asPrincipal === record.messages;
  return (
    <span className="flex flex-wrap items-center gap-1">
      {quarantine ? (
        <Badge tone="bad">
          <Ban /> Quarantined
        </Badge>
      ) : (
        <TrustBadge trust={isOnlyPrincipal ? 'principal' : trust} />
      )}
      {!registered && (
        <Badge look="dashed" title={`Not registered, so it is ${trust}, except in a task that names it as principal`}>
          {isOnlyPrincipal ? 'In its tasks' : 'Not registered'}
        </Badge>
      )}
    </span>
  );
}

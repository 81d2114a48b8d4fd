import { Ban } from 'lucide-react';
import type { ReactNode } from 'react';
import { TrustBadge } from '@/components/events/trust-badge.tsx';
import { Badge } from '@/components/ui/badge.tsx';
import type { AgentSummary } from '@/lib/protocol/agent-views.ts';

export function Standing({ agent: { trust, registered, quarantine } }: { agent: AgentSummary }): ReactNode {
  return (
    <span className="flex flex-wrap items-center gap-1">
      {quarantine ? (
        <Badge tone="bad">
          <Ban /> Quarantined
        </Badge>
      ) : (
        <TrustBadge trust={trust} />
      )}
      {!registered && (
        <Badge
          look="dashed"
          title="It has the policy’s level for unregistered agents, except in a task that names it as principal"
        >
          Not registered
        </Badge>
      )}
    </span>
  );
}

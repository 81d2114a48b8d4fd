'use client';

import type { ReactNode } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { useApi } from '@/components/api/use-api.ts';
import { Badge } from '@/components/ui/badge.tsx';
import { formatCount } from '@/components/ui/wording.ts';
import type { Count, QueueStatus } from '@/lib/protocol/queue.ts';

export function countText({ count, more }: Count): string {
  return `${formatCount(count)}${more ? '+' : ''}`;
}

/** Read every few seconds while the tab is in view. On a page with `useLiveQueue`, it changes at once. */
export function useQueueStatus(): QueueStatus | undefined {
  return useApi<QueueStatus>(apiPath(['queue', 'status']), { refreshInterval: 5000 }).data;
}

/** Counts guarded tasks only: in an observed one, no agent is waiting. */
export function QueueSize(): ReactNode {
  const size = useQueueStatus()?.guarded;
  if (!size?.count) return null;
  return (
    <Badge tone="accent" title="Waiting for a reviewer" className="tabular-nums">
      {countText(size)}
    </Badge>
  );
}

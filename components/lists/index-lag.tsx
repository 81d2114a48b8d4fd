'use client';

import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect } from 'react';
import { Notice } from '../ui/notice.tsx';
import { formatCount } from '../ui/wording.ts';

const REFRESH_MS = 3000;

/** Says how far behind the page is, and reads it again until it has caught up. */
export function IndexLag({ unindexed }: { unindexed: number }): ReactNode {
  const router = useRouter();
  const isBehind = unindexed > 0;
  useEffect(() => {
    if (!isBehind) return;
    const timer = setInterval(() => router.refresh(), REFRESH_MS);
    return () => clearInterval(timer);
  }, [isBehind, router]);
  if (!isBehind) return null;
  return (
    <div className="px-4 py-2">
      <Notice tone="info">
        Still indexing: {formatCount(unindexed)} log entries are stored and not shown here yet. Their tasks' own pages
        have them.
      </Notice>
    </div>
  );
}

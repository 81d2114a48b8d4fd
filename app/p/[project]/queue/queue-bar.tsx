import Link from 'next/link';
import type { ReactNode } from 'react';
import { useProject } from '@/components/api/project-context.tsx';
import { Badge } from '@/components/ui/badge.tsx';
import { PageBar } from '@/components/ui/page-bar.tsx';
import { type Segment, Segmented } from '@/components/ui/segmented.tsx';
import type { Mode } from '@/lib/protocol/events.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import { countText, useQueueStatus } from './queue-size.tsx';
import { useLiveQueue } from './use-live-queue.ts';

const NAMES: Record<Mode, string> = { guarded: 'Waiting', observed: 'Would have closed' };

export function QueueBar({ mode, onMode }: { mode: Mode; onMode: (mode: Mode) => void }): ReactNode {
  const { slug } = useProject();
  const connected = useLiveQueue();
  const status = useQueueStatus();
  const segment = (value: Mode): Segment<Mode> => ({
    value,
    label: (
      <>
        {NAMES[value]} {status && <span className="font-normal tabular-nums">{countText(status[value])}</span>}
      </>
    ),
  });
  return (
    <PageBar title="Queue">
      <Segmented label="Tasks" value={mode} segments={[segment('guarded'), segment('observed')]} onChange={onMode} />
      <span role="status" className="ml-auto flex">
        {connected ? (
          <span className="flex items-center gap-1.5 text-faint text-xs max-sm:sr-only">
            <span className="size-1.5 rounded-full bg-good" /> Live
          </span>
        ) : (
          <Badge tone="warn">Reconnecting</Badge>
        )}
      </span>
      <Link href={pagePaths.requests(slug)} className="link ml-2 text-xs max-sm:hidden">
        All requests
      </Link>
    </PageBar>
  );
}

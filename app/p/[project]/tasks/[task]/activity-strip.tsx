import { clsx } from 'clsx';
import { type ReactNode, useMemo, useState } from 'react';
import { type Bucket, bucketsOf, SERIES, type Series } from '@/components/timeline/activity.ts';
import { formatCount } from '@/components/ui/wording.ts';
import type { Mode } from '@/lib/protocol/events.ts';
import type { Entry } from '@/lib/protocol/views.ts';
import { useTask } from './task-context.ts';

type Look = { name: string; color: string };

const GUARDED: Record<Series, Look> = {
  allow: { name: 'allowed', color: 'var(--line-strong)' },
  plan: { name: 'plan', color: 'var(--good)' },
  verify: { name: 'to verify', color: 'var(--info)' },
  wait: { name: 'held', color: 'var(--warn)' },
  reject: { name: 'rejected', color: 'var(--bad)' },
  closed: { name: 'closed', color: 'var(--closed)' },
};
const FLAGGED: Look = { name: 'flagged', color: 'var(--warn)' };
const LOOKS: Record<Mode, Record<Series, Look>> = {
  guarded: GUARDED,
  observed: { ...GUARDED, wait: FLAGGED, reject: FLAGGED, closed: FLAGGED },
};

const MOST_BARS = 64;

/** A bar's colours from the bottom up, each with its count. In an observed task, several verdicts share one. */
function partsOf(bucket: Bucket, mode: Mode): [Look, number][] {
  const counts = new Map<Look, number>();
  for (const series of SERIES) {
    const look = LOOKS[mode][series];
    if (bucket[series] > 0) counts.set(look, (counts.get(look) ?? 0) + bucket[series]);
  }
  return [...counts];
}

function Key({ look, children }: { look: Look; children?: ReactNode }): ReactNode {
  return (
    <span className="flex items-center gap-1 whitespace-nowrap">
      <span className="size-1.5 rounded-xs" style={{ background: look.color }} />
      {children} {look.name}
    </span>
  );
}

function BucketCounts({ bucket, mode }: { bucket: Bucket; mode: Mode }): ReactNode {
  const { first, last } = bucket;
  return (
    <div className="card pointer-events-none absolute top-9 right-0 z-40 px-2 py-1.5 text-soft text-xs shadow-lg">
      <p className="whitespace-nowrap font-medium text-ink">
        {first === last
          ? `Event ${formatCount(first + 1)}`
          : `Events ${formatCount(first + 1)}–${formatCount(last + 1)}`}
      </p>
      {partsOf(bucket, mode).map(([look, count]) => (
        <Key key={look.name} look={look}>
          {formatCount(count)}
        </Key>
      ))}
    </div>
  );
}

/** The whole task at a glance. It is a shortcut for the pointer; the timeline's keys reach the same events. */
export function ActivityStrip({ selected }: { selected: Entry | undefined }): ReactNode {
  const { task, history, select } = useTask();
  const buckets = useMemo(() => bucketsOf(history.entries, MOST_BARS), [history]);
  const [pointed, setPointed] = useState<number>();
  const present = new Set(buckets.flatMap((bucket) => partsOf(bucket, task.mode).map(([look]) => look)));
  const position = selected ? history.positionOf(selected.event.id) : -1;

  return (
    <div role="img" aria-label="Events by verdict along the task">
      <div className="mb-1 flex justify-end gap-2.5 text-2xs text-faint">
        {[...new Set(Object.values(LOOKS[task.mode]))].map(
          (look) => present.has(look) && <Key key={look.name} look={look} />,
        )}
      </div>
      <div className="flex justify-end" onPointerLeave={() => setPointed(undefined)}>
        {buckets.map((bucket, index) => (
          <div
            key={bucket.first}
            className="relative max-w-5 flex-1 cursor-pointer pl-px"
            onPointerEnter={() => setPointed(index)}
            onPointerDown={() => select(bucket.event)}
          >
            <div
              className={clsx('flex h-6 flex-col-reverse overflow-clip rounded-xs', index !== pointed && 'opacity-80')}
            >
              {partsOf(bucket, task.mode).map(([look, count]) => (
                <span key={look.name} style={{ flexGrow: count, background: look.color }} />
              ))}
            </div>
            {bucket.first <= position && position <= bucket.last && (
              <span className="mt-[3px] block h-[3px] rounded-full bg-accent" />
            )}
            {index === pointed && <BucketCounts bucket={bucket} mode={task.mode} />}
          </div>
        ))}
      </div>
    </div>
  );
}

import { memo, type ReactNode, useMemo } from 'react';
import { Bar, BarChart, Tooltip, YAxis } from 'recharts';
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

function Key({ look, children }: { look: Look; children?: ReactNode }): ReactNode {
  return (
    <span className="flex items-center gap-1 whitespace-nowrap">
      <span className="size-1.5 rounded-xs" style={{ background: look.color }} />
      {children} {look.name}
    </span>
  );
}

function BucketCounts({ bucket, mode }: { bucket: Bucket | undefined; mode: Mode }): ReactNode {
  if (!bucket) return null;
  const { first, last } = bucket;
  return (
    <div className="card px-2 py-1.5 text-soft text-xs shadow-lg">
      <p className="whitespace-nowrap font-medium text-ink">
        {first === last
          ? `Event ${formatCount(first + 1)}`
          : `Events ${formatCount(first + 1)}–${formatCount(last + 1)}`}
      </p>
      {SERIES.filter((series) => bucket[series] > 0).map((series) => (
        <Key key={series} look={LOOKS[mode][series]}>
          {bucket[series]}
        </Key>
      ))}
    </div>
  );
}

const Chart = memo(function Chart({ buckets, mode }: { buckets: Bucket[]; mode: Mode }): ReactNode {
  return (
    <BarChart
      responsive
      data={buckets}
      width="100%"
      height={24}
      margin={{ top: 0, right: 0, bottom: 0, left: 0 }}
      barCategoryGap={1}
      maxBarSize={24}
      accessibilityLayer={false}
    >
      <YAxis hide domain={[0, 'dataMax']} />
      <Tooltip
        isAnimationActive={false}
        cursor={false}
        position={{ y: 32 }}
        wrapperStyle={{ zIndex: 40 }}
        content={({ activeIndex }) => <BucketCounts bucket={buckets[Number(activeIndex)]} mode={mode} />}
      />
      {SERIES.map((series) => (
        <Bar
          key={series}
          dataKey={series}
          stackId="events"
          fill={LOOKS[mode][series].color}
          fillOpacity={0.8}
          isAnimationActive={false}
        />
      ))}
    </BarChart>
  );
});

/** The whole task at a glance. It is a shortcut for the pointer; the timeline's keys reach the same events. */
export function ActivityStrip({ selected }: { selected: Entry | undefined }): ReactNode {
  const { task, history, select } = useTask();
  const buckets = useMemo(() => bucketsOf(history.entries, 64), [history]);
  const present = SERIES.filter((series) => buckets.some((bucket) => bucket[series] > 0));
  const position = selected ? history.positionOf(selected.event.id) : -1;
  const marked = buckets.findIndex(({ first, last }) => first <= position && position <= last);

  return (
    <div
      role="img"
      aria-label="Events by verdict along the task"
      className="ml-auto"
      style={{ maxWidth: Math.max(buckets.length * 20, 200) }}
    >
      <div className="mb-1 flex justify-end gap-2.5 text-2xs text-faint">
        {[...new Set(present.map((series) => LOOKS[task.mode][series]))].map((look) => (
          <Key key={look.name} look={look} />
        ))}
      </div>
      <div
        className="relative **:cursor-pointer **:outline-none"
        onPointerDown={({ clientX, currentTarget }) => {
          const { left, width } = currentTarget.getBoundingClientRect();
          const bucket = buckets[Math.floor(((clientX - left) / width) * buckets.length)];
          if (bucket) select(bucket.event);
        }}
      >
        <Chart buckets={buckets} mode={task.mode} />
        {marked >= 0 && (
          <span
            className="absolute -bottom-1.5 h-[3px] rounded-full bg-accent"
            style={{ left: `${(marked / buckets.length) * 100}%`, width: `${100 / buckets.length}%` }}
          />
        )}
      </div>
    </div>
  );
}

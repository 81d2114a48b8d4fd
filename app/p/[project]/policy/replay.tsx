import { Play, Square } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button.tsx';
import { Select } from '@/components/ui/field.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { ProgressBar } from '@/components/ui/progress-bar.tsx';
import { Section } from '@/components/ui/section.tsx';
import { ShowMore } from '@/components/ui/show-more.tsx';
import { capitalised, formatCount, plural } from '@/components/ui/wording.ts';
import type { Policy } from '@/lib/protocol/policy.ts';
import type { ReplayRange } from '@/lib/protocol/policy-views.ts';
import { EFFECT_LABELS, EFFECTS, REPLAY_CAVEAT, totalOf } from '@/lib/protocol/replay-effects.ts';
import { RANGES, type RangeName } from './draft.ts';
import { EFFECT_TONES, TaskDifferences } from './task-differences.tsx';
import { type ReplayRun, useReplay } from './use-replay.ts';

const daysBack = (days: number) => (): ReplayRange => ({
  since: new Date(Date.now() - days * 86_400_000).toISOString(),
});

const CHOICES: Record<RangeName, { label: string; range: () => ReplayRange }> = {
  100: { label: 'The newest 100 tasks', range: () => ({ last: 100 }) },
  1000: { label: 'The newest 1,000 tasks', range: () => ({ last: 1000 }) },
  day: { label: 'Active in the last day', range: daysBack(1) },
  week: { label: 'Active in the last 7 days', range: daysBack(7) },
  month: { label: 'Active in the last 30 days', range: daysBack(30) },
  all: { label: 'Every task', range: () => ({}) },
};

function statusOf({ progress, running, cursor }: ReplayRun): string {
  if (!progress) return running ? 'Replaying…' : 'Stopped.';
  const { tasks, total, skipped, events, differing, counts } = progress;
  if (cursor !== null)
    return `${running ? 'Replaying:' : 'Stopped at'} ${formatCount(tasks)} of ${plural(total, 'task')}`;
  if (tasks === 0) return 'There is no task in this range, so the replay shows nothing.';
  const found = differing ? `${plural(totalOf(counts), 'decision')} in ${plural(differing, 'task')}` : 'No decision';
  const leftOut = skipped ? ` Left out ${plural(skipped, 'task')} with erased content.` : '';
  return `Replayed ${plural(events, 'event')} in ${plural(tasks - skipped, 'task')}. ${found} would differ.${leftOut}`;
}

type Props = {
  draft: Policy;
  baseline: number;
  range: RangeName;
  onRange: (range: RangeName) => void;
  onOutdated: () => void;
};

export function Replay({ draft, baseline, range, onRange, onOutdated }: Props): ReactNode {
  const [input] = useState(() => ({ policy: draft, ...CHOICES[range].range() }));
  const run = useReplay(input, (page) => page.progress.baseline !== baseline && onOutdated());
  const [chosen, setChosen] = useQueryState('effect', parseAsStringLiteral(EFFECTS));
  const { progress } = run;
  const only = chosen && progress?.counts[chosen] ? chosen : null;
  const tasks = run.tasks.filter(({ counts }) => !only || counts[only] > 0);

  return (
    <Section
      title="Replay"
      note={`Past tasks are judged twice, under version ${baseline} and under your draft, with agents registered as they were. Nothing is changed.`}
      aside={
        <div className="w-56">
          <Select
            aria-label="Tasks to replay"
            value={range}
            onChange={({ target }) => onRange(target.value as RangeName)}
          >
            {RANGES.map((name) => (
              <option key={name} value={name}>
                {CHOICES[name].label}
              </option>
            ))}
          </Select>
        </div>
      }
    >
      <div className="flex min-h-7 flex-wrap items-center gap-3">
        <p role="status" className="font-medium tabular-nums">
          {statusOf(run)}
        </p>
        {run.cursor !== null && (
          <>
            <ProgressBar aria-label="Tasks replayed" value={progress?.tasks ?? 0} max={progress?.total} />
            <Button onClick={run.running ? run.stop : run.resume}>
              {run.running ? <Square /> : <Play />} {run.running ? 'Stop' : 'Go on'}
            </Button>
          </>
        )}
      </div>
      {run.error && <Notice tone="bad">{run.error.message}</Notice>}
      {progress && progress.differing > 0 && (
        <>
          <div className="grid grid-cols-2 gap-2 md:grid-cols-5">
            {EFFECTS.map((effect) => (
              <button
                key={effect}
                type="button"
                aria-pressed={effect === only}
                disabled={progress.counts[effect] === 0}
                data-tone={EFFECT_TONES[effect]}
                onClick={() => setChosen(effect === only ? null : effect)}
                className="group flex flex-col rounded-md border px-3 py-2 text-start enabled:hover:bg-canvas aria-pressed:border-tone aria-pressed:bg-tone/6"
              >
                <b className="font-semibold text-faint text-lg tabular-nums group-enabled:text-tone">
                  {formatCount(progress.counts[effect])}
                </b>{' '}
                <span className="text-soft text-xs">{capitalised(EFFECT_LABELS[effect])}</span>
              </button>
            ))}
          </div>
          <p className="text-soft text-xs">{REPLAY_CAVEAT}</p>
          <div>
            <ShowMore key={only} items={tasks} first={15}>
              {(shown) => shown.map((task) => <TaskDifferences key={task.task} {...task} only={only} />)}
            </ShowMore>
          </div>
          {run.tasks.length < progress.differing && (
            <p className="text-faint text-xs">
              This page keeps {formatCount(run.tasks.length)} of the {plural(progress.differing, 'task')} that differ.{' '}
              <code>hearsay policy replay</code> lists them all.
            </p>
          )}
        </>
      )}
    </Section>
  );
}

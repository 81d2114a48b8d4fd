import { useEffect, useEffectEvent, useState } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { callApi } from '@/components/api/browser-api.ts';
import { useProject } from '@/components/api/project-context.tsx';
import type { ReplayedTask, ReplayInput, ReplayPage, ReplayProgress } from '@/lib/protocol/policy-views.ts';
import { EFFECTS } from '@/lib/protocol/replay-effects.ts';

/** Kept for each effect, so that a flood of one cannot hide a rare one. The counts go on. */
const MOST_TASKS_KEPT = 200;

type Run = { tasks: ReplayedTask[]; progress?: ReplayProgress; cursor?: string | null };
export type ReplayRun = Run & { running: boolean; error?: Error; stop: () => void; resume: () => void };

function keep(kept: ReplayedTask[], found: ReplayedTask[]): ReplayedTask[] {
  const wanted = EFFECTS.filter((effect) => kept.filter(({ counts }) => counts[effect] > 0).length < MOST_TASKS_KEPT);
  return [...kept, ...found.filter(({ counts }) => wanted.some((effect) => counts[effect] > 0))];
}

/** Asks for one page after another. `input` must not change: give the component a key. */
export function useReplay(input: ReplayInput, onPage: (page: ReplayPage) => void): ReplayRun {
  const { slug } = useProject();
  const [run, setRun] = useState<Run>({ tasks: [] });
  const [halt, setHalt] = useState<{ error?: Error }>();
  const { cursor } = run;
  const running = !halt && cursor !== null;
  const take = useEffectEvent((page: ReplayPage) => {
    setRun({ tasks: keep(run.tasks, page.items), progress: page.progress, cursor: page.next });
    onPage(page);
  });

  useEffect(() => {
    if (!running) return;
    const abort = new AbortController();
    const { signal } = abort;
    callApi<ReplayPage>(slug, apiPath(['policy', 'replay']), {
      method: 'POST',
      json: { ...input, cursor },
      signal,
    }).then(
      (page) => signal.aborted || take(page),
      (error) => signal.aborted || setHalt({ error }),
    );
    return () => abort.abort();
  }, [slug, input, cursor, running]);

  return { ...run, running, error: halt?.error, stop: () => setHalt({}), resume: () => setHalt(undefined) };
}

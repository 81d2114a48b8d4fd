import { useEffect, useRef } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { useApi } from '@/components/api/use-api.ts';
import { useReload } from '@/components/api/use-reload.ts';
import type { TaskDetail } from '@/lib/protocol/views.ts';
import { versionOf } from './use-entries.ts';

const RECENT = 5 * 60_000;

const pollingInterval = (task: TaskDetail | undefined): number =>
  task && Date.now() - Date.parse(task.activeAt) > RECENT ? 5000 : 1000;

/** The task's summary, kept fresh while its tab is visible. When it changes, so is all else that was read of the task. */
export function useLiveTask(rendered: TaskDetail): { task: TaskDetail; error?: Error } {
  const { data = rendered, error } = useApi<TaskDetail>(apiPath(['tasks', rendered.id]), {
    refreshInterval: pollingInterval,
    dedupingInterval: 500,
    revalidateOnMount: false,
  });
  // The cache may still hold an earlier visit's.
  const task = data.activeAt < rendered.activeAt ? rendered : data;

  const reload = useReload();
  const version = `${versionOf(task)} ${task.queued}`;
  const seen = useRef(version);
  useEffect(() => {
    if (seen.current === version) return;
    seen.current = version;
    reload(['tasks', task.id, 'events'], ['tasks', task.id, 'plan'], ['tasks', task.id, 'spans'], ['requests']);
  }, [version, task.id, reload]);
  return { task, error };
}

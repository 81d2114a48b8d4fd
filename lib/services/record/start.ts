// Where deriving a task begins: with nothing or, once it has had an erasure, with the baseline that this left.
import { type Baseline, readBaseline } from '../../store/erasure/baselines.ts';
import type { Sql } from '../../store/sql.ts';
import { newTaskRow, type TaskRow } from '../../store/tasks.ts';
import type { ProjectSettings } from '../settings.ts';
import { TaskDraft } from './draft.ts';
import { holdTask } from './task-cache.ts';

export function draftFromBaseline(
  settings: ProjectSettings,
  stored: TaskRow,
  baseline: Baseline,
  hash: string,
): TaskDraft {
  const { head, events, tally, lastPlace } = baseline;
  const task = { ...newTaskRow(stored.id, stored.mode), head, events, tally };
  return new TaskDraft({ ...holdTask(task, true), lastPlace, baseline: hash }, settings, stored).resume(baseline);
}

/** `hash` is the log's for the task's baseline, if it has one. The events to derive are those with a `seq` past `after`. */
export async function draftFromStart(
  { sql, projectId, settings }: { sql: Sql; projectId: number; settings: ProjectSettings },
  stored: TaskRow,
  hash: string | undefined,
): Promise<{ draft: TaskDraft; after: number }> {
  if (hash === undefined)
    return { draft: new TaskDraft(holdTask(newTaskRow(stored.id, stored.mode), true), settings, stored), after: 0 };
  const baseline = await readBaseline(sql, projectId, stored.id, hash);
  return { draft: draftFromBaseline(settings, stored, baseline, hash), after: baseline.head };
}

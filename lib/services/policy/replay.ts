// One page of a replay. The cursor holds all of its state, so any process can take the next page, and stopping is not asking for it.
import { z } from 'zod';
import { HearsayError } from '../../protocol/errors.ts';
import { pagePaths } from '../../protocol/paths.ts';
import {
  type ReplayedTask,
  type ReplayInput,
  type ReplayPage,
  type ReplayRange,
  replayProgressSchema,
} from '../../protocol/policy-views.ts';
import { EFFECTS, noEffects } from '../../protocol/replay-effects.ts';
import { readBaselineHashes } from '../../store/erasure/baselines.ts';
import { decodeCursor, encodeCursor } from '../../store/queries/cursor.ts';
import { ErasedContent, measureRange, tasksInRange } from '../../store/queries/replay-range.ts';
import type { Sql } from '../../store/sql.ts';
import { readTasks } from '../../store/tasks.ts';
import type { Project } from '../caller.ts';
import { giveWay } from '../pace/give-way.ts';
import type { Services } from '../services.ts';
import { replayTask, type Trial } from './replay-task.ts';

/** A page ends with the task that takes it past one of these. */
const PAGE = { tasks: 200, events: 4000, differences: 500 };
/** No task has this id. A process replays one page at a time, so that more replays do not slow decisions further. */
const TURN = '\0replay';

const cursorSchema = z.tuple([z.object({ lowest: z.int(), highest: z.int() }), replayProgressSchema]);
type Position = z.infer<typeof cursorSchema>;

function pacer(signal: AbortSignal): Trial['giveWay'] {
  return () => {
    if (signal.aborted) throw new HearsayError('unavailable', 'The replay was stopped.');
    return giveWay();
  };
}

async function begin(sql: Sql, projectId: number, range: ReplayRange, baseline: number): Promise<Position> {
  // A misspelt id would otherwise read as a task with no differences.
  const found = range.tasks && (await readTasks(sql, projectId, range.tasks));
  const unknown = range.tasks?.find((id) => !found?.has(id));
  if (unknown) throw new HearsayError('unknown_task', `There is no task ${JSON.stringify(unknown)}.`, 'tasks');
  const { total, ...bounds } = await measureRange(sql, projectId, range);
  return [bounds, { baseline, total, tasks: 0, skipped: 0, events: 0, differing: 0, counts: noEffects() }];
}

function unlessErased(error: unknown): undefined {
  if (!(error instanceof ErasedContent)) throw error;
}

type Asker = { project: Project; origin: string; signal: AbortSignal };

async function replayPage(services: Services, asker: Asker, input: ReplayInput): Promise<ReplayPage> {
  const { project, origin, signal } = asker;
  const { policy, cursor, ...range } = input;
  const sql = services.database.pool;
  const settings = await services.settings.of(project.id).refresh(sql);
  const [bounds, progress] =
    decodeCursor(cursorSchema, cursor) ?? (await begin(sql, project.id, range, settings.policy().version));
  const tasks = await tasksInRange(sql, project.id, range, bounds, PAGE.tasks + 1);
  // Read after the tasks, so that they hold every registration that those tasks' events arrived under.
  await settings.refresh(sql);
  const trial: Trial = {
    sql,
    projectId: project.id,
    baseline: settings.alwaysUnder(settings.policyNumbered(progress.baseline)),
    draft: settings.alwaysUnder({ ...policy, version: 0 }),
    linkTo: (task, event) => origin + pagePaths.event(project.slug, task, event),
    giveWay: pacer(signal),
  };

  const erased = await readBaselineHashes(
    sql,
    project.id,
    tasks.map(({ id }) => id),
  );
  const items: ReplayedTask[] = [];
  const used = { tasks: 0, events: 0, differences: 0 };
  for (const task of tasks) {
    if (used.tasks >= PAGE.tasks || used.events >= PAGE.events || used.differences >= PAGE.differences)
      return { items, next: encodeCursor([{ ...bounds, highest: task.number }, progress]), progress };
    const replayed = !erased.has(task.id) && (await replayTask(trial, task).catch(unlessErased));
    used.tasks++;
    progress.tasks++;
    if (!replayed) {
      progress.skipped++;
      continue;
    }
    const { events, ...item } = replayed;
    used.events += events;
    progress.events += events;
    if (item.differences.length === 0) continue;
    items.push(item);
    used.differences += item.differences.length;
    progress.differing++;
    for (const effect of EFFECTS) progress.counts[effect] += item.counts[effect];
  }
  return { items, next: null, progress: { ...progress, total: progress.tasks } };
}

/** Compares a draft with the policy in force, both judged afresh with registrations as they stood. It writes nothing. */
export function replayPolicy(services: Services, asker: Asker, input: ReplayInput): Promise<ReplayPage> {
  return services.queue.run(0, [TURN], () => replayPage(services, asker, input));
}

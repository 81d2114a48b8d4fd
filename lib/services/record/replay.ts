// Derives a task from its log: after a late event, or when this process does not hold the task.
import { inJudgingOrder } from '../../guard/order.ts';
import type { Decision } from '../../protocol/decision.ts';
import { stringifyJson } from '../../protocol/json-value.ts';
import { readBaselineHashes } from '../../store/erasure/baselines.ts';
import { type LoggedEvent, readLog } from '../../store/log.ts';
import { inTransaction, type Sql } from '../../store/sql.ts';
import { clearDerived, readTasks, type TaskRow } from '../../store/tasks.ts';
import { writeTasks } from '../../store/write.ts';
import { giveWay } from '../pace/give-way.ts';
import { TaskDraft } from './draft.ts';
import type { Recorder } from './recorder.ts';
import { draftFromStart } from './start.ts';
import type { HeldTask } from './task-cache.ts';

type Replay = { draft: TaskDraft; events: LoggedEvent[] };

/** Goes on from `held` if all that has arrived since comes after it, and otherwise from the start. */
async function planReplay(
  recorder: Recorder,
  sql: Sql,
  projectId: number,
  stored: TaskRow,
  held: HeldTask | undefined,
): Promise<Replay> {
  const settings = await recorder.settings.of(projectId).refresh(sql);
  const replayFrom = async ({ draft, after }: { draft: TaskDraft; after: number }): Promise<Replay> => ({
    draft,
    events: await readLog(sql, projectId, stored.id, { after, head: stored.head }),
  });
  const baseline = (await readBaselineHashes(sql, projectId, [stored.id])).get(stored.id);
  // What was held before an erasure would write the erased words back.
  const isUsable = held && held.baseline === baseline;
  const rest = isUsable && (await replayFrom({ draft: new TaskDraft(held, settings, stored), after: held.task.head }));
  // The counts differ if an event that `held` has judged has been withdrawn.
  const isWhole = rest && held.task.events + rest.events.length === stored.events;
  if (isWhole && rest.events.every((logged) => rest.draft.follows(logged))) return rest;
  await clearDerived(sql, projectId, stored.id);
  return replayFrom(await draftFromStart({ sql, projectId, settings }, stored, baseline));
}

/** Needs the task's lock. The caller commits the draft once its transaction has. */
async function replay(
  recorder: Recorder,
  sql: Sql,
  projectId: number,
  stored: TaskRow,
  held?: HeldTask,
): Promise<TaskDraft> {
  const { draft, events } = await planReplay(recorder, sql, projectId, stored, held);
  const latest = new Map<string, Decision>();
  for (const logged of stored.mode === 'observed' ? inJudgingOrder(events) : events) {
    const { decision, rejudged } = draft.derive(logged).judgement;
    for (const made of rejudged ? [decision, rejudged] : [decision]) latest.set(made.id, made);
    if (draft.isFull) await writeTasks(sql, projectId, null, [draft.takeRows()]);
    await giveWay();
  }
  for (const { event, decision: recorded } of events) {
    const decision = latest.get(event.id) as Decision;
    if (stringifyJson(decision) === recorded) continue;
    if (stored.mode === 'guarded')
      throw new Error(`Rebuilding would change the binding decision on ${JSON.stringify(event.id)}.`);
    draft.appendDecision(decision);
  }
  draft.task.backlog = 0;
  await writeTasks(sql, projectId, null, [draft.toWrite()]);
  return draft;
}

function replayLocked(recorder: Recorder, projectId: number, id: string, extent: 'backlog' | 'all'): Promise<void> {
  return recorder.queue.run(projectId, [id], async () => {
    const draft = await inTransaction(recorder.pool, async (sql) => {
      const stored = (await readTasks(sql, projectId, [id], { lock: true })).get(id);
      if (!stored || (extent === 'backlog' && stored.backlog === 0)) return undefined;
      return replay(recorder, sql, projectId, stored, extent === 'all' ? undefined : recorder.tasks.get(projectId, id));
    });
    if (draft) recorder.takeUp(projectId, draft);
  });
}

/** Judges what an observed task has in the backlog. */
export function judgeBacklog(recorder: Recorder, projectId: number, id: string): Promise<void> {
  return replayLocked(recorder, projectId, id, 'backlog');
}

/** Judges the backlog of those of these tasks that have one. */
export async function catchUp(recorder: Recorder, projectId: number, ids: string[]): Promise<void> {
  for (const { id, backlog } of (await readTasks(recorder.pool, projectId, ids)).values()) {
    if (backlog > 0) await judgeBacklog(recorder, projectId, id);
  }
}

/** Derives all of a task's tables again from its log. */
export function rebuildTask(recorder: Recorder, projectId: number, id: string): Promise<void> {
  return replayLocked(recorder, projectId, id, 'all');
}

/** An observed task with every event judged, for a transaction that holds its lock and is about to add to it. */
export async function replayForWriting(
  recorder: Recorder,
  sql: Sql,
  projectId: number,
  stored: TaskRow,
): Promise<HeldTask> {
  // From the start, so that the cached task is untouched if the transaction fails.
  return (await replay(recorder, sql, projectId, stored)).commit();
}

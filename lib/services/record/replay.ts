// Derives tasks from their logs: after a late event, or when this recorder does not hold them.
import { inJudgingOrder } from '../../guard/order.ts';
import type { Decision } from '../../protocol/decision.ts';
import { stringifyJson } from '../../protocol/json-value.ts';
import { readBaselineHashes } from '../../store/erasure/baselines.ts';
import { type LoggedEvent, readLogs } from '../../store/log.ts';
import { inTransaction, type Sql } from '../../store/sql.ts';
import { clearDerived, readTasks, type TaskRow } from '../../store/tasks.ts';
import { readLatestWithdrawals } from '../../store/withdraw.ts';
import { writeTasks } from '../../store/write.ts';
import { forEachApart, togetherOrApart } from '../job.ts';
import { giveWay } from '../pace/give-way.ts';
import { TaskDraft } from './draft.ts';
import type { Recorder } from './recorder.ts';
import { slicesOf } from './slices.ts';
import { draftFromStart } from './start.ts';
import type { HeldTask } from './task-cache.ts';

/** A transaction that holds the locks of the tasks. */
type Scope = { recorder: Recorder; sql: Sql; projectId: number };
type Start = { draft: TaskDraft; after: number };
type Replay = { draft: TaskDraft; events: LoggedEvent[] };
type Extent = 'backlog' | 'all';

/** A guess, by which small tasks are gathered into one transaction. */
const EVENT_BYTES = 4096;

async function withEvents({ sql, projectId }: Scope, starts: Start[]): Promise<Replay[]> {
  const ranges = starts.map(({ draft: { task }, after }) => ({ task: task.id, after, head: task.head }));
  const logs = await readLogs(sql, projectId, ranges);
  return starts.map(({ draft }) => ({ draft, events: logs.get(draft.task.id) ?? [] }));
}

/** For a backlog, a held task goes on if all that has arrived since comes after it. Any other is derived from its start. */
async function planReplays(scope: Scope, tasks: TaskRow[], extent: Extent): Promise<Replay[]> {
  const { recorder, sql, projectId } = scope;
  const settings = await recorder.settings.of(projectId).refresh(sql);
  const baselines = await readBaselineHashes(
    sql,
    projectId,
    tasks.map(({ id }) => id),
  );
  const resumable = tasks.flatMap((stored): Start | [] => {
    const held = extent === 'backlog' && recorder.tasks.get(projectId, stored.id);
    // What was held before an erasure would write the erased words back.
    if (!held || held.baseline !== baselines.get(stored.id)) return [];
    return { draft: new TaskDraft(held, settings, stored), after: held.task.head };
  });
  // An event that has been withdrawn since may have left derived rows, whichever recorder judged it.
  const withdrawals = await readLatestWithdrawals(
    sql,
    projectId,
    resumable.map(({ draft }) => draft.task.id),
  );
  const intact = resumable.filter(({ draft, after }) => (withdrawals.get(draft.task.id) as number) <= after);
  const resumed = (await withEvents(scope, intact)).filter(({ draft, events }) =>
    events.every((logged) => draft.follows(logged)),
  );

  const goingOn = new Set(resumed.map(({ draft }) => draft.task.id));
  const anew = tasks.filter(({ id }) => !goingOn.has(id));
  await clearDerived(
    sql,
    projectId,
    anew.map(({ id }) => id),
  );
  const starts: Start[] = [];
  for (const stored of anew)
    starts.push(await draftFromStart({ sql, projectId, settings }, stored, baselines.get(stored.id)));
  return [...resumed, ...(await withEvents(scope, starts))];
}

async function judgeAgain({ sql, projectId }: Scope, { draft, events }: Replay): Promise<void> {
  const { mode } = draft.task;
  const latest = new Map<string, Decision>();
  for (const logged of mode === 'observed' ? inJudgingOrder(events) : events) {
    const { decision, rejudged } = draft.derive(logged).judgement;
    for (const made of rejudged ? [decision, rejudged] : [decision]) latest.set(made.id, made);
    if (draft.isFull) await writeTasks(sql, projectId, null, [draft.takeRows()]);
    await giveWay();
  }
  for (const { event, decision: recorded } of events) {
    const decision = latest.get(event.id) as Decision;
    if (stringifyJson(decision) === recorded) continue;
    if (mode === 'guarded')
      throw new Error(`Rebuilding would change the binding decision on ${JSON.stringify(event.id)}.`);
    draft.appendDecision(decision);
  }
  draft.task.backlog = 0;
}

/** The caller takes up the drafts once its transaction has committed. */
async function replay(scope: Scope, tasks: TaskRow[], extent: Extent): Promise<TaskDraft[]> {
  const replays = await planReplays(scope, tasks, extent);
  for (const one of replays) await judgeAgain(scope, one);
  const drafts = replays.map(({ draft }) => draft);
  for (const some of slicesOf(drafts, ({ unwrittenBytes }) => unwrittenBytes))
    await writeTasks(
      scope.sql,
      scope.projectId,
      null,
      some.map((draft) => draft.toWrite()),
    );
  return drafts;
}

function replayLocked(recorder: Recorder, projectId: number, ids: string[], extent: Extent): Promise<void> {
  return recorder.queue.run(projectId, ids, async () => {
    const drafts = await inTransaction(recorder.pool, async (sql) => {
      const stored = [...(await readTasks(sql, projectId, ids, { lock: true })).values()];
      const tasks = stored.filter(({ backlog }) => extent === 'all' || backlog > 0);
      return tasks.length > 0 ? replay({ recorder, sql, projectId }, tasks, extent) : [];
    });
    for (const draft of drafts) recorder.takeUp(projectId, draft);
  });
}

/** Judges the backlog of those of these tasks that have one. One that fails holds up no other. */
export async function catchUp(recorder: Recorder, projectId: number, ids: string[]): Promise<void> {
  const waiting = [...(await readTasks(recorder.pool, projectId, ids)).values()].filter(({ backlog }) => backlog > 0);
  const judge = (tasks: TaskRow[]): Promise<void> =>
    replayLocked(
      recorder,
      projectId,
      tasks.map(({ id }) => id),
      'backlog',
    );
  const onFault = ({ id }: TaskRow, error: unknown): void =>
    recorder.notices.onFault(projectId, `task ${id}`, 'Its backlog could not be judged', error);
  await forEachApart([...slicesOf(waiting, ({ events }) => events * EVENT_BYTES)], (tasks) =>
    togetherOrApart(tasks, judge, onFault),
  );
}

/** Derives all of a task's tables again from its log. */
export function rebuildTask(recorder: Recorder, projectId: number, id: string): Promise<void> {
  return replayLocked(recorder, projectId, [id], 'all');
}

/** An observed task with every event judged, for a transaction that holds its lock and is about to add to it. */
export async function replayForWriting(
  recorder: Recorder,
  sql: Sql,
  projectId: number,
  stored: TaskRow,
): Promise<HeldTask> {
  // From the start, so that the cached task is untouched if the transaction fails.
  const [draft] = await replay({ recorder, sql, projectId }, [stored], 'all');
  return (draft as TaskDraft).commit();
}

// Stores a slice of a batch in one statement. Events that come in order are judged on the way in; the rest go to the backlog.

import { factKey } from '../../guard/state.ts';
import { checkRetry, unknownTask, wrongMode } from '../../protocol/admission.ts';
import { HearsayError } from '../../protocol/errors.ts';
import { groupBy } from '../../protocol/groups.ts';
import type { ParsedEvent } from '../../protocol/parse-event.ts';
import { findEvents, type StoredEvent } from '../../store/log.ts';
import { inTransaction, type Sql, unlessDeadlocked } from '../../store/sql.ts';
import { newTaskRow, readTasks, type TaskRow } from '../../store/tasks.ts';
import { writeTasks } from '../../store/write.ts';
import { type Caller, checkMember } from '../caller.ts';
import { giveWay } from '../pace/give-way.ts';
import { type Arrival, appendObserved } from './append-observed.ts';
import type { TaskDraft } from './draft.ts';
import type { Recorder } from './recorder.ts';

export type Item = ParsedEvent & { index: number };
export type Outcome = { item: Item; result: 'stored' | 'duplicate' | HearsayError };

type Drafted = { task: string; outcomes: Outcome[]; draft?: TaskDraft };

const TRIES = 5;

function draftTask(
  recorder: Recorder,
  caller: Caller,
  task: string,
  items: Item[],
  stored: TaskRow | undefined,
  earlier: Map<Item, StoredEvent | undefined>,
): Drafted {
  const row = stored ?? newTaskRow(task, 'observed');
  const appended = new Map<string, Arrival>();

  const admit = (item: Item): Outcome['result'] => {
    if (stored?.mode === 'guarded') throw wrongMode(stored.mode);
    if (!stored && caller.agent !== undefined) throw unknownTask(task);
    checkMember(caller, row.tally.members);
    if (earlier.get(item)?.erased) return 'duplicate';
    const first = earlier.get(item)?.body ?? appended.get(item.event.id)?.body;
    if (first) checkRetry(first, item.body);
    else appended.set(item.event.id, { event: item.event, body: item.body, sender: caller });
    return first ? 'duplicate' : 'stored';
  };
  const outcomes = items.map((item): Outcome => {
    try {
      return { item, result: admit(item) };
    } catch (error) {
      if (error instanceof HearsayError) return { item, result: error };
      throw error;
    }
  });
  if (appended.size === 0) return { task, outcomes };
  return { task, outcomes, draft: appendObserved(recorder, caller.project.id, row, [...appended.values()]) };
}

/**
 * The task's row, if the items can be tried without reading it: they open the task, or are all new to one that is held.
 * They then give a write, which is refused if the guess was wrong.
 */
function presumeTask(recorder: Recorder, caller: Caller, task: string, items: Item[]): TaskRow | undefined {
  // Whether an agent belongs to the task is never guessed.
  if (caller.agent !== undefined) return undefined;
  const held = recorder.tasks.get(caller.project.id, task);
  if (!held) return items.some(({ event }) => event.type === 'task') ? newTaskRow(task, 'observed') : undefined;
  return items.some(({ event }) => held.facts.has(factKey('event', event.id))) ? undefined : held.task;
}

/** Returns the tasks that are done with. The others had moved on, and are to be tried again. */
async function attempt(
  recorder: Recorder,
  sql: Sql,
  caller: Caller,
  byTask: Map<string, Item[]>,
  lock: boolean,
): Promise<Drafted[]> {
  const projectId = caller.project.id;
  const settings = recorder.settings.of(projectId);
  const presumed = new Map(
    Array.from(byTask, ([task, items]) => [task, lock ? undefined : presumeTask(recorder, caller, task, items)]),
  );
  const stored = await readTasks(
    sql,
    projectId,
    [...byTask.keys()].filter((task) => !presumed.get(task)),
    { lock },
  );
  if (lock || settings.version === 0) await settings.refresh(sql);
  const mayRepeat = [...stored.values()].flatMap((task) => {
    const facts = recorder.tasks.current(projectId, task)?.facts;
    return (byTask.get(task.id) ?? []).filter(({ event }) => facts?.has(factKey('event', event.id)) ?? true);
  });
  const found = await findEvents(
    sql,
    projectId,
    mayRepeat.map(({ event }) => event),
  );
  const earlier = new Map(mayRepeat.map((item, index) => [item, found[index]]));

  const { version } = settings;
  const drafted: Drafted[] = [];
  for (const [task, items] of byTask) {
    await giveWay();
    drafted.push(draftTask(recorder, caller, task, items, presumed.get(task) ?? stored.get(task), earlier));
  }
  await giveWay();
  const written = await writeTasks(
    sql,
    projectId,
    lock ? null : version,
    drafted.flatMap(({ draft }) => draft?.toWrite() ?? []),
  );
  return drafted.filter(({ task, draft }) => !draft || written.has(task));
}

export function observeSlice(recorder: Recorder, caller: Caller, items: Item[]): Promise<Outcome[]> {
  const { pool } = recorder;
  const byTask = groupBy(items, ({ event }) => event.task);
  return recorder.queue.run(caller.project.id, [...byTask.keys()], async () => {
    const outcomes: Outcome[] = [];
    for (let tries = 0; byTask.size > 0; tries++) {
      if (tries === TRIES)
        throw new HearsayError('unavailable', 'The tasks are busy. Send the batch again; nothing is stored twice.');
      const attempted =
        tries === 0
          ? attempt(recorder, pool, caller, byTask, false)
          : inTransaction(pool, (sql) => attempt(recorder, sql, caller, byTask, true));
      for (const { task, draft, outcomes: done } of (await unlessDeadlocked(attempted)) ?? []) {
        byTask.delete(task);
        outcomes.push(...done);
        if (draft) recorder.takeUp(caller.project.id, draft);
      }
    }
    return outcomes;
  });
}

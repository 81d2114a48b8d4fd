// Decides one event and commits it with the state that it changes: a guard call, or a review.

import type { Pool } from 'pg';
import type { Judgement } from '../../guard/judge.ts';
import { factKey } from '../../guard/state.ts';
import { unknownTask, wrongMode } from '../../protocol/admission.ts';
import { HearsayError } from '../../protocol/errors.ts';
import type { HearsayEvent } from '../../protocol/events.ts';
import { readFacts } from '../../store/facts.ts';
import { inTransaction, type Sql } from '../../store/sql.ts';
import { newTaskRow, readTasks } from '../../store/tasks.ts';
import { writeTasks } from '../../store/write.ts';
import { type Caller, checkMember } from '../caller.ts';
import { TaskDraft } from './draft.ts';
import type { Recorder } from './recorder.ts';
import { replayForWriting } from './replay.ts';
import { type HeldTask, holdTask } from './task-cache.ts';

export type Submission = {
  event: HearsayEvent;
  body: Buffer;
  caller: Caller;
  /** Throws to keep the event off the record. */
  accept?: (judgement: Judgement) => void;
};

/** Undefined: the task already has an event with that id. */
type Outcome = Judgement | undefined;
type Attempt = { outcome: Outcome; draft?: TaskDraft };

/** Only the creation of a task can be lost under the lock, and only once. */
const LOCKED_TRIES = 2;

/** Runs the rules until they have had every fact that they ask for. */
async function draftDecision(
  recorder: Recorder,
  sql: Sql,
  held: HeldTask,
  { event, body, caller }: Submission,
): Promise<Attempt> {
  for (;;) {
    const draft = new TaskDraft(held, recorder.settings.of(caller.project.id));
    if (draft.read(factKey('event', event.id))) return { outcome: undefined };
    const outcome = draft.decide(draft.append(event, body, caller));
    if (draft.unread.size === 0) return { outcome, draft };
    const { facts, bytes } = await readFacts(sql, caller.project.id, event.task, [...draft.unread]);
    for (const [key, fact] of facts) held.facts.set(key, fact);
    held.bytes += bytes;
  }
}

/** Undefined if the task, or (unless `locked`) the settings, had moved on. */
async function attempt(
  recorder: Recorder,
  sql: Sql,
  held: HeldTask,
  submission: Submission,
  locked: boolean,
): Promise<Attempt | undefined> {
  const { caller, accept } = submission;
  checkMember(caller, held.task.tally.members);
  const drafted = await draftDecision(recorder, sql, held, submission);
  if (!drafted.draft || !drafted.outcome) return drafted;
  accept?.(drafted.outcome);
  const write = drafted.draft.toWrite();
  const written = await writeTasks(sql, caller.project.id, locked ? null : (write.events[0]?.settingsVersion ?? null), [
    write,
  ]);
  return written.size > 0 ? drafted : undefined;
}

async function lockTask(recorder: Recorder, sql: Sql, { event, caller }: Submission): Promise<HeldTask> {
  const projectId = caller.project.id;
  const stored = (await readTasks(sql, projectId, [event.task], { lock: true })).get(event.task);
  await recorder.settings.of(projectId).refresh(sql);
  if (!stored) {
    if (event.type !== 'task') throw unknownTask(event.task);
    return holdTask(newTaskRow(event.task, 'guarded'), true);
  }
  if (stored.mode === 'observed' && event.type !== 'review') throw wrongMode(stored.mode);
  const held = recorder.tasks.current(projectId, stored);
  if (held) return held;
  return stored.mode === 'guarded' ? holdTask(stored, false) : replayForWriting(recorder, sql, projectId, stored);
}

/** The task to try without reading it first. A review can be refused unwritten, so it must not rest on a stale task. */
function presumeTask(recorder: Recorder, { event, caller, accept }: Submission): HeldTask | undefined {
  if (accept || recorder.settings.of(caller.project.id).version === 0) return undefined;
  const held = recorder.tasks.get(caller.project.id, event.task);
  if (held) return held.task.mode === 'guarded' ? held : undefined;
  return event.type === 'task' ? holdTask(newTaskRow(event.task, 'guarded'), true) : undefined;
}

/** A task that this process holds takes one statement. If that is refused, it is read again under its row lock. */
export function decide(recorder: Recorder, submission: Submission, pool: Pool = recorder.pool): Promise<Outcome> {
  const projectId = submission.caller.project.id;
  return recorder.queue.run(projectId, [submission.event.task], async () => {
    const presumed = presumeTask(recorder, submission);
    let done = presumed && (await attempt(recorder, pool, presumed, submission, false));
    for (let tries = 0; !done && tries < LOCKED_TRIES; tries++) {
      done = await inTransaction(pool, async (sql) =>
        attempt(recorder, sql, await lockTask(recorder, sql, submission), submission, true),
      );
    }
    if (!done) throw new HearsayError('unavailable', 'The task is busy. Send the event again.');
    if (done.draft) recorder.takeUp(projectId, done.draft);
    return done.outcome;
  });
}

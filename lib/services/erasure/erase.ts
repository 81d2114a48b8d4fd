// Erases in one transaction: all of it or none, and never under a hold.
import { unknownTask } from '../../protocol/admission.ts';
import type { Erasure, ErasureInput } from '../../protocol/erasure.ts';
import { HearsayError } from '../../protocol/errors.ts';
import {
  eraseCheckFinding,
  eraseImportReports,
  eraseInputFaults,
  readFormerTasks,
} from '../../store/erasure/beside-the-log.ts';
import { holdsOver } from '../../store/erasure/holds.ts';
import { countSpans } from '../../store/queries/spans.ts';
import { lockSettings } from '../../store/settings.ts';
import { inTransaction, type Sql, unlessDeadlocked } from '../../store/sql.ts';
import { readTasks } from '../../store/tasks.ts';
import type { Caller } from '../caller.ts';
import { forgetText } from '../index/forget.ts';
import { replayForWriting } from '../record/replay.ts';
import type { Services } from '../services.ts';
import { eraseInTask, type Order, type Outcome } from './erase-task.ts';

const TRIES = 3;

export type Batch = {
  tasks: string[];
  /** Runs under the locks, and says what to erase. `isHeld` covers the project's hold, and a task's former tasks. */
  choose(sql: Sql, isHeld: (task: string) => boolean): Promise<Order[]>;
  /** Refused input that was last seen after this keeps its reasons. */
  until?: Date;
};

/** Undefined if a trace moved between tasks as their locks were taken. */
async function eraseLocked(
  services: Services,
  sql: Sql,
  projectId: number,
  batch: Batch,
): Promise<Outcome[] | undefined> {
  const involved = (former: Map<string, string[]>): string[] => [...new Set([batch.tasks, ...former.values()].flat())];
  const locked = involved(await readFormerTasks(sql, projectId, batch.tasks));
  await readTasks(sql, projectId, locked, { lock: true });
  const former = await readFormerTasks(sql, projectId, batch.tasks);
  if (!involved(former).every((task) => locked.includes(task))) return undefined;
  // Placing a hold and changing retention take this lock too, so neither can slip in after it has been read.
  await lockSettings(sql, projectId);
  await services.settings.of(projectId).refresh(sql);
  const holds = await holdsOver(sql, projectId, locked);
  const isHeld = (id: string): boolean => holds.some(({ task = id }) => task === id || former.get(id)?.includes(task));

  const outcomes: Outcome[] = [];
  const orders = await batch.choose(sql, isHeld);
  // A backlog is judged first, since that reads the settings, which must not be read once this has added to them.
  const scope = { services, sql, projectId };
  for (const stored of (await readTasks(sql, projectId, orders.length > 0 ? locked : [])).values())
    if (stored.backlog > 0) await replayForWriting(services, sql, projectId, stored);
  for (const order of orders)
    outcomes.push(
      await eraseInTask(scope, (await lockSettings(sql, projectId)) + 1, order, former.get(order.task) ?? []),
    );
  if (outcomes.length === 0) return outcomes;

  const rewritten = outcomes.flatMap((outcome) => outcome.rewritten);
  const tasks = rewritten.map(({ task }) => task);
  await eraseImportReports(sql, projectId, tasks);
  await eraseInputFaults(sql, projectId, batch.until);
  await eraseCheckFinding(sql, projectId, tasks);
  await forgetText(sql, projectId, rewritten);
  return outcomes;
}

export async function eraseBatch(services: Services, projectId: number, batch: Batch): Promise<Erasure[]> {
  const { pool } = services.database;
  await services.intake.flush(pool);
  return services.queue.run(projectId, batch.tasks, async () => {
    for (let tries = 0; tries < TRIES; tries++) {
      const outcomes = await unlessDeadlocked(
        inTransaction(pool, (sql) => eraseLocked(services, sql, projectId, batch)),
      );
      if (!outcomes) continue;
      for (const { draft } of outcomes) if (draft) services.takeUp(projectId, draft);
      return outcomes.map(({ erasure }) => erasure);
    }
    throw new HearsayError('unavailable', 'The task is busy, and nothing was erased. Try again.');
  });
}

/** Throws unless the task has a log, or spans. */
export async function checkTaskExists(sql: Sql, projectId: number, task: string): Promise<void> {
  const isLogged = (await readTasks(sql, projectId, [task])).has(task);
  if (!isLogged && (await countSpans(sql, { projectId, task })) === 0) throw unknownTask(task);
}

export async function erase(services: Services, { project, actor }: Caller, input: ErasureInput): Promise<Erasure> {
  const [erasure] = await eraseBatch(services, project.id, {
    tasks: [input.task],
    async choose(sql, isHeld) {
      await checkTaskExists(sql, project.id, input.task);
      if (isHeld(input.task))
        throw new HearsayError('on_hold', 'A legal hold keeps this task, so nothing was erased. An admin can lift it.');
      return [{ ...input, by: actor }];
    },
  });
  return erasure as Erasure;
}

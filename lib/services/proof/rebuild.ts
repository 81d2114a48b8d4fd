// Derives a project's tables again from its log, a task at a time and under its lock, so servers can go on beside it.
import { placeOf } from '../../guard/order.ts';
import type { Mode } from '../../protocol/events.ts';
import { isUnavailable } from '../../store/database/unavailable.ts';
import { stretchesOf, takeCensus } from '../../store/proof/census.ts';
import { dropIfUnlogged, type FirstEvent, readFirstEvent, recountTask } from '../../store/proof/recount.ts';
import { inTransaction } from '../../store/sql.ts';
import { clearDerived, newTaskRow, readTasks } from '../../store/tasks.ts';
import { writeTasks } from '../../store/write.ts';
import { catchUpLog } from '../follow.ts';
import { indexer, resetIndex } from '../index/indexer.ts';
import { TaskDraft } from '../record/draft.ts';
import { rebuildTask } from '../record/replay.ts';
import { holdTask } from '../record/task-cache.ts';
import { Services } from '../services.ts';

/** `found` counts rows of the log's tables that no task counted. They now go into the tree. */
export type Rebuilt = { tasks: number; found: number; failures: { task: string; cause: string }[] };

/** The mode is not in the log as such, but only a guarded task has an event at place 0 whatever its time. */
function modeOf(first: FirstEvent | undefined, stored: Mode): Mode {
  if (first?.place !== '0') return first ? 'observed' : stored;
  const isAmbiguous =
    !first.body || placeOf(JSON.parse(first.body.toString()), 'observed', first.receivedAt.getTime()) === 0n;
  return isAmbiguous ? stored : 'guarded';
}

/** Makes the task's row agree with its log, creating or dropping it if need be. */
function restoreRow(services: Services, projectId: number, id: string): Promise<number> {
  return inTransaction(services.database.pool, async (sql) => {
    const stored = (await readTasks(sql, projectId, [id], { lock: true })).get(id);
    if (!stored) {
      const empty = new TaskDraft(holdTask(newTaskRow(id, 'observed'), true), services.settings.of(projectId));
      await writeTasks(sql, projectId, null, [empty.toWrite()]);
    }
    const mode = modeOf(await readFirstEvent(sql, projectId, id), stored?.mode ?? 'observed');
    const found = await recountTask(sql, projectId, id, mode);
    if (await dropIfUnlogged(sql, projectId, id)) await clearDerived(sql, projectId, [id]);
    return found;
  });
}

/** A task that cannot be rebuilt keeps its tables, and does not hold up the others. */
export async function rebuildProject(
  services: Services,
  projectId: number,
  onProgress: (tasks: number) => void = () => {},
): Promise<Rebuilt> {
  const { pool } = services.database;
  const rebuilt: Rebuilt = { tasks: 0, found: 0, failures: [] };
  for await (const stretch of stretchesOf(pool, projectId)) {
    // Each task that is rebuilt would otherwise stay in memory, ready for an event that never comes to this process.
    const passing = new Services(services.database, services.report, services.vault);
    for (const { id } of await takeCensus(pool, projectId, stretch, 0)) {
      try {
        rebuilt.found += await restoreRow(services, projectId, id);
        await rebuildTask(passing, projectId, id);
        onProgress(++rebuilt.tasks);
      } catch (error) {
        if (isUnavailable(error)) throw error;
        rebuilt.failures.push({ task: id, cause: (error as Error).message });
      }
    }
  }
  await inTransaction(pool, (sql) => resetIndex(sql, projectId));
  await catchUpLog(services, projectId, indexer);
  return rebuilt;
}

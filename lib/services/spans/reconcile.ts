// Brings tasks' events into line with what their traces map to. What no longer holds is withdrawn, on the record.
import { findEvents } from '../../store/log.ts';
import type { Sql } from '../../store/sql.ts';
import type { TaskWrite } from '../../store/task-write.ts';
import type { TaskRow } from '../../store/tasks.ts';
import { withdrawEvents } from '../../store/withdraw.ts';
import { writeTasks } from '../../store/write.ts';
import { giveWay } from '../pace/give-way.ts';
import { type Arrival, appendObserved } from '../record/append-observed.ts';
import type { TaskDraft } from '../record/draft.ts';
import type { Recorder } from '../record/recorder.ts';
import { slicesOf } from '../record/slices.ts';
import type { Remapped } from './remap.ts';

/** Another process has created one of the tasks. The transaction is undone, and its traces stay in the backlog. */
export class Overtaken extends Error {}

/** Withdraws what is stale, and returns the task's row and the events that it then lacks. */
async function withdrawStale(
  sql: Sql,
  projectId: number,
  task: TaskRow,
  { mappings, arrivals, earlierIds }: Remapped,
): Promise<{ task: TaskRow; lacking: Arrival[] }> {
  if (task.version === 0) return { task, lacking: arrivals };
  const stale = new Set(earlierIds);
  const found = await findEvents(
    sql,
    projectId,
    arrivals.map(({ event }) => event),
  );
  const foreign = new Set<string>();
  const lacking = arrivals.filter(({ event, body }, index) => {
    const stored = found[index];
    if (!stored) return true;
    // An event that came by another route has the id. It stays, and is never a trace's to withdraw.
    if (!stale.has(event.id)) foreign.add(event.id);
    else if (body.equals(stored.body)) stale.delete(event.id);
    return stale.has(event.id);
  });
  for (const mapping of mappings) mapping.eventIds = mapping.eventIds.filter((id) => !foreign.has(id));
  return { task: stale.size > 0 ? await withdrawEvents(sql, projectId, task, [...stale]) : task, lacking };
}

/** Needs the tasks' locks. Returns the drafts to take up once the transaction has committed. */
export async function reconcile(
  recorder: Recorder,
  sql: Sql,
  projectId: number,
  remapped: Map<TaskRow, Remapped>,
): Promise<TaskDraft[]> {
  const write = async (writes: TaskWrite[]): Promise<void> => {
    await giveWay();
    if ((await writeTasks(sql, projectId, null, writes)).size < writes.length) throw new Overtaken();
  };
  const drafts: TaskDraft[] = [];
  for (const [stored, mapped] of remapped) {
    await giveWay();
    let { task, lacking } = await withdrawStale(sql, projectId, stored, mapped);
    if (task === stored && lacking.length === 0) continue;
    const slices = [...slicesOf(lacking, ({ body }) => body.length)];
    const last = slices.pop() ?? [];
    for (const slice of slices) {
      const draft = appendObserved(recorder, projectId, task, slice);
      await write([draft.toWrite()]);
      ({ task } = draft);
    }
    drafts.push(appendObserved(recorder, projectId, task, last));
  }
  await write(drafts.map((draft) => draft.toWrite()));
  return drafts;
}

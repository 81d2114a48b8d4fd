// Brings tasks' events into line with what their traces map to. What no longer holds is withdrawn, on the record.
import { findEvents, type StoredEvent } from '../../store/log.ts';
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

type Difference = { stale: string[]; lacking: Arrival[] };

/** `found` is what is stored under each arrival's id. */
function differenceOf(
  { mappings, arrivals, earlierIds }: Remapped,
  found: Map<Arrival, StoredEvent | undefined>,
): Difference {
  const stale = new Set(earlierIds);
  const foreign = new Set<string>();
  const lacking = arrivals.filter((arrival) => {
    const [{ event, body }, stored] = [arrival, found.get(arrival)];
    if (!stored) return true;
    // An event that came by another route has the id. It stays, and is never a trace's to withdraw.
    if (!stale.has(event.id)) foreign.add(event.id);
    else if (body.equals(stored.body)) stale.delete(event.id);
    return stale.has(event.id);
  });
  for (const mapping of mappings) mapping.eventIds = mapping.eventIds.filter((id) => !foreign.has(id));
  return { stale: [...stale], lacking };
}

async function findStored(
  sql: Sql,
  projectId: number,
  remapped: Map<TaskRow, Remapped>,
): Promise<Map<Arrival, StoredEvent | undefined>> {
  const arrivals = [...remapped].flatMap(([task, mapped]) => (task.version > 0 ? mapped.arrivals : []));
  const found = await findEvents(
    sql,
    projectId,
    arrivals.map(({ event }) => event),
  );
  return new Map(arrivals.map((arrival, index) => [arrival, found[index]]));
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
  const found = await findStored(sql, projectId, remapped);
  const differences = Array.from(remapped, ([stored, mapped]) => ({ stored, ...differenceOf(mapped, found) }));
  const shortened = await withdrawEvents(
    sql,
    projectId,
    new Map(differences.map(({ stored, stale }) => [stored, stale])),
  );
  const drafts: TaskDraft[] = [];
  for (const { stored, lacking } of differences) {
    await giveWay();
    let task = shortened.get(stored.id) ?? stored;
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

// Maps the traces that have new spans. The result depends only on which spans have come, not on when or how.

import { addToGroup, groupBy } from '../../protocol/groups.ts';
import { readSpans, type TraceSpans } from '../../store/spans/chunks.ts';
import { type Mapping, readTraces, readTracesFrom, type TraceRow, writeMappings } from '../../store/spans/traces.ts';
import { inTransaction, type Sql, unlessDeadlocked } from '../../store/sql.ts';
import { newTaskRow, readTasks, type TaskRow } from '../../store/tasks.ts';
import { forEachApart, togetherOrApart } from '../job.ts';
import type { TaskDraft } from '../record/draft.ts';
import type { Recorder } from '../record/recorder.ts';
import { slicesOf } from '../record/slices.ts';
import { earliest, type Placing, placingOf } from './placing.ts';
import { Overtaken, reconcile } from './reconcile.ts';
import { type Changed, type Remapped, remapTask } from './remap.ts';

type Reading = TraceSpans & Placing;

const UNMAPPED = 'Its spans are kept, and could not be mapped';

const toReading = (trace: string, known: TraceSpans): Reading => ({ ...known, ...placingOf(trace, known.spans) });

/** The changes that touch each task: a trace that moves is in both its old task's and its new one's. */
function changesByTask(rows: TraceRow[], readings: Map<string, Reading>, locked: Set<string>): Map<string, Changed[]> {
  const byTask = new Map<string, Changed[]>();
  for (const row of rows) {
    const { spans, count, task, start } = readings.get(row.id) as Reading;
    const taken = count - (row.spans - row.backlog);
    // Another process has mapped it since it was read.
    if (taken <= 0 || !locked.has(row.task ?? task)) continue;
    const change = { row, spans, task, start, taken };
    for (const id of new Set([task, row.task ?? task])) addToGroup(byTask, id, change);
  }
  return byTask;
}

const startsOf = ({ row, start }: Changed): bigint[] => (row.task === null ? [start] : [start, row.start]);

async function mapLocked(
  recorder: Recorder,
  sql: Sql,
  projectId: number,
  readings: Map<string, Reading>,
  ids: Set<string>,
): Promise<TaskDraft[]> {
  const tasks = await readTasks(sql, projectId, [...ids], { lock: true });
  const byTask = changesByTask(await readTraces(sql, projectId, [...readings.keys()], { lock: true }), readings, ids);
  await recorder.settings.of(projectId).refresh(sql);
  const known = [...byTask].filter(([id]) => tasks.get(id)?.mode === 'observed');
  const starts = new Map(known.map(([id, changes]) => [id, earliest(changes.flatMap(startsOf))]));
  const before = groupBy(await readTracesFrom(sql, projectId, starts), ({ task }) => task as string);

  const remapped = new Map<TaskRow, Remapped>();
  const attached: Mapping[] = [];
  for (const [id, changes] of byTask) {
    const task = tasks.get(id) ?? newTaskRow(id, 'observed');
    if (task.mode === 'guarded') {
      for (const { row, start, taken } of changes.filter((change) => change.task === id))
        attached.push({ id: row.id, task: id, start, carried: null, eventIds: [], taken });
      continue;
    }
    const mapped = await remapTask(id, before.get(id) ?? [], changes, {
      readSpans: async (trace) => (await readSpans(sql, projectId, [trace])).get(trace)?.spans ?? [],
      onFault: (trace, error) => recorder.notices.onFault(projectId, `trace ${trace}`, UNMAPPED, error),
    });
    remapped.set(task, mapped);
  }
  const drafts = await reconcile(recorder, sql, projectId, remapped);
  await writeMappings(sql, projectId, [...attached, ...[...remapped.values()].flatMap(({ mappings }) => mappings)]);
  return drafts;
}

/** Takes each trace's spans where the caller has them all. Traces that lose a race stay in the backlog. */
export async function mapTraces(
  recorder: Recorder,
  projectId: number,
  traces: Map<string, TraceSpans | undefined>,
): Promise<void> {
  if (traces.size === 0) return;
  const { pool } = recorder;
  const unread = [...traces.keys()].filter((id) => !traces.get(id));
  const read = await readSpans(pool, projectId, unread);
  const readings = new Map(
    Array.from(traces, ([id, spans]) => [id, toReading(id, spans ?? (read.get(id) as TraceSpans))]),
  );
  const formerly = unread.length > 0 ? await readTraces(pool, projectId, unread) : [];
  const tasks = new Set([...readings.values(), ...formerly].flatMap(({ task }) => task ?? []));

  await recorder.queue.run(projectId, [...tasks], async () => {
    const mapping = inTransaction(pool, (sql) => mapLocked(recorder, sql, projectId, readings, tasks));
    const drafts = await unlessDeadlocked(mapping).catch((error) => {
      if (!(error instanceof Overtaken)) throw error;
    });
    if (!drafts) recorder.notices.onBacklog('spans');
    for (const draft of drafts ?? []) recorder.takeUp(projectId, draft);
  });
}

/** Maps those of these traces that have a backlog, and returns the tasks of them all. */
export async function settleTraces(recorder: Recorder, projectId: number, ids: string[]): Promise<string[]> {
  const { pool } = recorder;
  const map = (some: string[]): Promise<void> =>
    mapTraces(recorder, projectId, new Map(some.map((id) => [id, undefined])));
  const onFault = (id: string, error: unknown): void =>
    recorder.notices.onFault(projectId, `trace ${id}`, UNMAPPED, error);
  const tasks = new Map<string, string | null>(ids.map((id) => [id, null]));
  for (const some of slicesOf(tasks.keys(), () => 0)) {
    let rows = await readTraces(pool, projectId, some);
    const waiting = rows.filter(({ backlog }) => backlog > 0);
    const slices = Array.from(
      slicesOf(waiting, ({ bytes }) => bytes),
      (slice) => slice.map(({ id }) => id),
    );
    await forEachApart(slices, (slice) => togetherOrApart(slice, map, onFault));
    if (waiting.length > 0) rows = await readTraces(pool, projectId, some);
    for (const { id, task } of rows) tasks.set(id, task);
  }
  return [...new Set(tasks.values())].filter((task) => task !== null);
}

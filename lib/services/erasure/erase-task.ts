// One erasure, table by table. It needs the project's lock, and the task and its traces' former tasks locked and judged.
import type { RequestFact } from '../../guard/facts.ts';
import { REQUEST_PREFIX } from '../../guard/state.ts';
import type { Erasure, ErasureInput } from '../../protocol/erasure.ts';
import { HearsayError } from '../../protocol/errors.ts';
import { parseHeldSource } from '../../protocol/evidence-source.ts';
import type { Actor } from '../../protocol/review.ts';
import { spanMetaOf } from '../../protocol/span.ts';
import type { Baseline } from '../../store/erasure/baselines.ts';
import { eraseReviewersText, eraseSpans } from '../../store/erasure/beside-the-log.ts';
import { addErasure } from '../../store/erasure/erasures.ts';
import { readLogRows } from '../../store/erasure/log-rows.ts';
import { newTaskRow, readTasks, type TaskRow } from '../../store/tasks.ts';
import type { Rewritten } from '../index/forget.ts';
import type { TaskDraft } from '../record/draft.ts';
import { type EventRow, type Remains, remainsOf } from './remains.ts';
import { baselineOf, restartFrom, rewriteLog, type Scope } from './rewrite.ts';

export type Order = ErasureInput & { by: Actor };
export type Outcome = { erasure: Erasure; draft?: TaskDraft; rewritten: Rewritten[] };

async function openTask({ sql, projectId }: Scope, task: string): Promise<TaskRow> {
  return (await readTasks(sql, projectId, [task])).get(task) ?? newTaskRow(task, 'observed');
}

function chooseRemains(
  { sql, projectId }: Scope,
  task: TaskRow,
  isChosen: (row: EventRow) => boolean,
): Promise<Remains> {
  return readLogRows(sql, projectId, task.id, task.head).then((rows) => remainsOf(rows, isChosen));
}

/** The evidence files that an event cites, and the requests that list it or that it reviewed. */
function surroundingsOf(id: string, { taken }: Remains, baseline?: Baseline): { files: string[]; requests: string[] } {
  const evidence = taken.flatMap(({ event }) =>
    event.type === 'review' || event.type === 'message' ? (event.evidence ?? []) : [],
  );
  const cited = evidence.map(({ source }) => parseHeldSource(source));
  const requests = (baseline?.facts ?? [])
    .filter(([key]) => key.startsWith(REQUEST_PREFIX))
    .map(([, fact]) => fact as RequestFact)
    .filter(({ attempts, otherMessages, changes, reviews }) =>
      [attempts, otherMessages, changes, reviews].flat().includes(id),
    );
  const decided = taken.flatMap(({ decision }) => JSON.parse(decision ?? '{}').request?.id ?? []);
  return {
    files: cited.flatMap((held) => (held?.kind === 'file' && /^[\da-f]{64}$/.test(held.id) ? held.id : [])),
    requests: [...requests.map((request) => request.id), ...decided],
  };
}

/** Withdrawn events are earlier readings of spans, so they go whenever the spans do. */
const isWithdrawn = ({ table }: EventRow): boolean => table === 'withdrawn_events';

/** `id` is the version that the administration log's next entry will have. */
export async function eraseInTask(scope: Scope, id: number, order: Order, formerTasks: string[]): Promise<Outcome> {
  const { sql, projectId } = scope;
  const { task, event, by, reason } = order;
  const stored = await openTask(scope, task);
  const remains = await chooseRemains(scope, stored, (row) => isWithdrawn(row) || row.id === (event ?? row.id));
  if (event !== undefined && !remains.left.some((row) => row.table === 'events' && row.id === event))
    throw new HearsayError('unknown_event', 'The task has no such event.', 'event');

  // Traces that could not be mapped have a task's name, and no task.
  const baseline = stored.version > 0 ? await baselineOf(scope, stored, remains) : undefined;
  const restarted = baseline && (await restartFrom(scope, stored, baseline));
  const details = { action: 'erased', event, reason };
  await rewriteLog(scope, { id, task, by, details: { baseline: restarted?.hash, ...details } }, remains);

  const { traces, spans } = await eraseSpans(sql, projectId, task);
  const rewritten: Rewritten[] = [{ task, ...remains }];
  for (const former of formerTasks) {
    // Only the `task` event is of no one span.
    const isOfTraces = (row: EventRow): boolean =>
      isWithdrawn(row) && (row.event.type === 'task' || traces.has(spanMetaOf(row.event)?.trace ?? ''));
    const left = await chooseRemains(scope, await openTask(scope, former), isOfTraces);
    if (left.changed.length === 0) continue;
    await rewriteLog(scope, { id, task: former, by, details: { ...details, movedTo: task } }, left);
    rewritten.push({ task: former, ...left });
  }

  const only = event === undefined ? undefined : surroundingsOf(event, remains, baseline);
  const events = remains.taken.filter((row) => !isWithdrawn(row)).length;
  const counts = { events, spans, ...(await eraseReviewersText(sql, projectId, task, only)) };
  const erasure = await addErasure(sql, projectId, { id, task, event, by, reason, counts }, stored.head);
  return { erasure, draft: restarted?.draft, rewritten };
}

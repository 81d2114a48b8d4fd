// New traces of new tasks have nothing to lock or compare, so one statement commits their spans with their events.
// It is tried without reading first. Whatever it does not write is left to `store-spans.ts` and `settle.ts`.
import { groupBy } from '../../protocol/groups.ts';
import type { Span } from '../../protocol/span.ts';
import { isUnavailable } from '../../store/database/unavailable.ts';
import { type Addition, newTracesRider, type Sending } from '../../store/spans/append.ts';
import { newTaskRow } from '../../store/tasks.ts';
import { writeTasks } from '../../store/write.ts';
import { appendObserved } from '../record/append-observed.ts';
import type { TaskDraft } from '../record/draft.ts';
import type { BulkRecorder } from '../record/recorder.ts';
import { placingOf } from './placing.ts';
import { type Changed, remapTask, type Surroundings } from './remap.ts';

/** A trace that cannot be mapped is left to the other path, which keeps its spans and reports it. */
const NO_FAULTS: Surroundings = {
  readSpans: async () => [],
  onFault(_trace, error) {
    throw error;
  },
};

const hasRepeats = (spans: Span[]): boolean => new Set(spans.map(({ spanId }) => spanId)).size < spans.length;

async function open(
  recorder: BulkRecorder,
  projectId: number,
  sending: Sending,
  byTask: Map<string, Changed[]>,
): Promise<string[]> {
  const settings = recorder.settings.of(projectId);
  if (settings.version === 0) await settings.refresh(recorder.pool);
  const { version } = settings;
  const [drafts, additions]: [TaskDraft[], Required<Addition>[]] = [[], []];
  for (const [task, changes] of byTask) {
    const { arrivals, mappings } = await remapTask(task, [], changes, NO_FAULTS);
    drafts.push(appendObserved(recorder, projectId, newTaskRow(task, 'observed'), arrivals));
    const spansOf = new Map(changes.map(({ row, spans }) => [row.id, spans]));
    for (const mapping of mappings)
      additions.push({ trace: mapping.id, number: 1, spans: spansOf.get(mapping.id) as Span[], mapping });
  }
  const writes = drafts.map((draft) => draft.toWrite());
  const written = await writeTasks(recorder.pool, projectId, version, writes, newTracesRider(sending, additions));
  for (const draft of drafts) {
    const { id } = draft.task;
    // A session is likely to go on. A task that is one trace would only fill memory, since more spans have it judged anew.
    if (written.has(id)) recorder.takeUp(projectId, draft, { hold: byTask.get(id)?.[0]?.row.id !== id });
  }
  return additions.filter(({ mapping }) => written.has(mapping.task)).map(({ trace }) => trace);
}

/** Tries the traces that this recorder knows nothing of. Returns those that are now stored and mapped. */
export async function openTraces(
  recorder: BulkRecorder,
  projectId: number,
  sending: Sending,
  traces: Map<string, Span[]>,
): Promise<string[]> {
  const changes = [...traces].flatMap(([id, spans]): Changed | [] => {
    const isSeen = recorder.seenTraces.has(`${projectId}:${id}`);
    recorder.seenTraces.set(`${projectId}:${id}`, true);
    if (isSeen || hasRepeats(spans)) return [];
    const { task, start } = placingOf(id, spans);
    const row = { id, task: null, start: 0n, carried: null, eventIds: [], sentBy: sending.sentBy, cast: sending.cast };
    return recorder.tasks.get(projectId, task) ? [] : { row, spans, task, start, taken: spans.length };
  });
  if (changes.length === 0) return [];
  return open(
    recorder,
    projectId,
    sending,
    groupBy(changes, ({ task }) => task),
  ).catch((error) => {
    if (isUnavailable(error)) throw error;
    return [];
  });
}

// The usual export holds new traces of new tasks. There is nothing to lock or compare, so their spans and events are
// committed together. Whatever goes otherwise is left to `store-spans.ts` and `settle.ts`, with nothing written.
import { groupBy } from '../../protocol/groups.ts';
import { isUnavailable } from '../../store/database/unavailable.ts';
import { type Addition, appendChunks, type Sending } from '../../store/spans/chunks.ts';
import { inTransaction } from '../../store/sql.ts';
import { newTaskRow, readTasks, type TaskRow } from '../../store/tasks.ts';
import type { Services } from '../services.ts';
import { placingOf } from './placing.ts';
import { Overtaken, reconcile } from './reconcile.ts';
import { type Changed, type Remapped, remapTask } from './remap.ts';

const STRICTLY = {
  readSpans: async (): Promise<never[]> => [],
  onFault(_trace: string, error: unknown): never {
    throw error;
  },
};

async function open(services: Services, projectId: number, sending: Sending, traces: Addition[]): Promise<Set<string>> {
  const { pool } = services.database;
  const changes = traces.map(({ trace, spans }): Changed => {
    const row = { id: trace, task: null, start: 0n, carried: null, eventIds: [], ...sending };
    return { row, spans, taken: spans.length, ...placingOf(trace, spans) };
  });
  const byTask = groupBy(changes, ({ task }) => task);
  const [stored] = await Promise.all([
    readTasks(pool, projectId, [...byTask.keys()]),
    services.settings.of(projectId).refresh(pool),
  ]);

  const remapped = new Map<TaskRow, Remapped>();
  for (const [id, own] of byTask)
    if (!stored.has(id)) remapped.set(newTaskRow(id, 'observed'), await remapTask(id, [], own, STRICTLY));
  const mappings = new Map(
    [...remapped.values()].flatMap((mapped) => mapped.mappings.map((mapping) => [mapping.id, mapping])),
  );
  const opened = traces
    .filter(({ trace }) => mappings.has(trace))
    .map((addition) => ({ ...addition, mapping: mappings.get(addition.trace) }));
  if (opened.length === 0) return new Set();

  const drafts = await inTransaction(pool, async (sql) => {
    const written = await reconcile(services, sql, projectId, remapped);
    if ((await appendChunks(sql, projectId, sending, opened)).size < opened.length) throw new Overtaken();
    return written;
  });
  // A session is likely to go on. A task that is one trace would only fill memory, since more spans have it judged anew.
  for (const draft of drafts) services.takeUp(projectId, draft, { hold: !mappings.has(draft.task.id) });
  return new Set(mappings.keys());
}

/** Takes traces that are not stored yet. Returns those that it has stored and mapped. */
export async function openTraces(
  services: Services,
  projectId: number,
  sending: Sending,
  traces: Addition[],
): Promise<Set<string>> {
  if (traces.length === 0) return new Set();
  return open(services, projectId, sending, traces).catch((error) => {
    if (isUnavailable(error)) throw error;
    return new Set();
  });
}

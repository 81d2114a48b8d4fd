// What a task's traces map to now, from the first that has changed.
import { mapTrace } from '../../importers/spans/map-trace.ts';
import { stringifyJson } from '../../protocol/json-value.ts';
import type { Span } from '../../protocol/span.ts';
import type { Mapping, TraceRow } from '../../store/spans/traces.ts';
import { giveWay } from '../pace/give-way.ts';
import type { Arrival } from '../record/append-observed.ts';

type Mapped = Omit<TraceRow, 'spans' | 'bytes' | 'backlog'>;

/** A trace with new spans: its row, and what all of its spans now say. */
export type Changed = { row: Mapped; spans: Span[]; task: string; start: bigint; taken: number };

export type Remapped = {
  mappings: Mapping[];
  /** The events that the mapped traces give now. */
  arrivals: Arrival[];
  /** The ids of the events that those traces, and those that have left the task, gave before. */
  earlierIds: string[];
};

export type Surroundings = {
  readSpans(trace: string): Promise<Span[]>;
  /** The trace then gives no events. Its spans are kept, and more of them have it mapped again. */
  onFault(trace: string, error: unknown): void;
};

type Placed = { id: string; start: bigint };
const byStart = (one: Placed, other: Placed): number => Number(one.start - other.start) || (one.id < other.id ? -1 : 1);

function mapOne(
  task: string,
  { cast, sentBy }: Mapped,
  spans: Span[],
  carried: string | null,
): { arrivals: Arrival[]; carried: string } {
  const mapped = mapTrace(spans, { task, cast, carried: carried === null ? undefined : JSON.parse(carried) });
  const sender = { id: sentBy };
  const arrivals = mapped.events.map((event) => ({ event, body: Buffer.from(stringifyJson(event)), sender }));
  return { arrivals, carried: JSON.stringify(mapped.carried) };
}

/**
 * `before` is the task's traces as they were last mapped, from the one before the first change. A trace with no new spans
 * is mapped again only if what it is handed has changed.
 */
export async function remapTask(
  task: string,
  before: TraceRow[],
  changes: Changed[],
  surroundings: Surroundings,
): Promise<Remapped> {
  const changed = new Map(changes.map((change) => [change.row.id, change]));
  const ordered = before.toSorted(byStart);
  const handedBefore = new Map(ordered.map(({ id }, index) => [id, ordered[index - 1]?.carried ?? null]));
  const traces = [
    ...before.filter(({ id }) => !changed.has(id)),
    ...changes.filter((change) => change.task === task).map(({ row, start }) => ({ ...row, start })),
  ].sort(byStart);

  const left = changes.filter((change) => change.task !== task);
  const result: Remapped = { mappings: [], arrivals: [], earlierIds: left.flatMap(({ row }) => row.eventIds) };
  let carried: string | null = null;
  for (const row of traces) {
    const change = changed.get(row.id);
    if (!change && carried === handedBefore.get(row.id)) {
      carried = row.carried;
      continue;
    }
    await giveWay();
    const spans = change?.spans ?? (await surroundings.readSpans(row.id));
    let arrivals: Arrival[] = [];
    try {
      ({ arrivals, carried } = mapOne(task, row, spans, carried));
    } catch (error) {
      surroundings.onFault(row.id, error);
    }
    result.arrivals = result.arrivals.concat(arrivals);
    if (row.task === task) result.earlierIds = result.earlierIds.concat(row.eventIds);
    const eventIds = arrivals.map(({ event }) => event.id);
    result.mappings.push({ id: row.id, task, start: row.start, carried, eventIds, taken: change?.taken ?? 0 });
  }
  return result;
}

// Derives tasks again, on drafts that are never written, and compares them with their tables.
import { isDeepStrictEqual } from 'node:util';
import { placeOf } from '../../guard/order.ts';
import { Breach } from '../../proof/breach.ts';
import type { Decision } from '../../protocol/decision.ts';
import { readBaselineHashes } from '../../store/erasure/baselines.ts';
import { hasLoggedBacklog } from '../../store/proof/backlog.ts';
import { stretchOf, type TaskCensus, takeCensus } from '../../store/proof/census.ts';
import { findDifferences } from '../../store/proof/compare-derived.ts';
import { ErasedContent, eventsInJudgingOrder } from '../../store/queries/replay-range.ts';
import { inTransaction, type Sql } from '../../store/sql.ts';
import type { TaskWrite } from '../../store/task-write.ts';
import { readTasks, type Tally, type TaskRow } from '../../store/tasks.ts';
import { giveWay } from '../pace/give-way.ts';
import { replayForWriting } from '../record/replay.ts';
import { draftFromStart } from '../record/start.ts';
import type { Services } from '../services.ts';
import type { ProjectSettings } from '../settings.ts';
import { runToEnd } from './run-to-end.ts';

export type Scope = { sql: Sql; projectId: number; settings: ProjectSettings };

const EVENTS_A_STEP = 200;

const named = (id: string): string => `Task ${JSON.stringify(id)}`;

/** Every row of a task's log must be one of its entries, and every entry must have a position or be waiting for one. */
export function checkCensus({ id, task, rows, placed, strays }: TaskCensus): void {
  if (!task)
    throw new Breach(
      `${named(id)} is not in the table of tasks, and has rows in ${Object.keys(rows).join(', ') || 'segments'}.`,
    );
  const { events = 0, later_decisions: decisions = 0, withdrawn_events: withdrawn = 0 } = rows;
  const entries = events + decisions + 2 * withdrawn;
  if (entries !== task.head || entries === 0)
    throw new Breach(
      `${named(id)} has rows for ${entries} entries, and its log has ${task.head}: a row was planted or removed.`,
    );
  if (strays || placed !== task.sequencedHead || (placed !== task.head && !task.unsequenced))
    throw new Breach(`${named(id)} has entries that are kept out of the tree.`);
}

/** An explanation's wording may change with a release. What was decided may not. */
function isSameOutcome(recorded: string | null, { verdict, reason, trust }: Decision): boolean {
  const was: Partial<Decision> = JSON.parse(recorded ?? '{}');
  return was.verdict === verdict && was.reason === reason && was.trust === trust;
}

/** Yields between steps. Returns the rows that are still to be compared, or how the task differs. */
async function* derive(
  scope: Scope,
  stored: TaskRow,
  { rows }: TaskCensus,
  baseline: string | undefined,
): AsyncGenerator<void, TaskWrite | string> {
  const { sql, projectId } = scope;
  if (stored.backlog !== 0) return 'its row of tasks has a backlog, and its log has nothing to judge';
  const { draft, after } = await draftFromStart(scope, stored, baseline);
  /** The recorded decisions that judging has not given, so far: a reopening may judge an event again. */
  const unexplained = new Map<string, { recorded: string | null; isMet: boolean }>();
  let [events, plans] = [0, 0];
  for await (const logged of eventsInJudgingOrder(sql, projectId, stored)) {
    const { event, place, receivedAt, decision: recorded } = logged;
    if (event.type !== 'review' && place !== placeOf(event, stored.mode, receivedAt)) return 'it has another mode';
    if (event.type === 'plan') plans++;
    await giveWay();
    if (++events % EVENTS_A_STEP === 0) yield;
    if (logged.seq <= after) continue;
    const { judgement, decision } = draft.derive(logged);
    if (decision !== recorded)
      unexplained.set(event.id, { recorded, isMet: isSameOutcome(recorded, judgement.decision) });
    const earlier = judgement.rejudged && unexplained.get(judgement.rejudged.id);
    if (earlier) earlier.isMet = isSameOutcome(earlier.recorded, judgement.rejudged as Decision);
    const difference = draft.isFull && (await findDifferences(sql, projectId, [draft.takeRows()])).get(stored.id);
    if (difference) return difference;
  }
  const [unmet] = [...unexplained].find(([, { isMet }]) => !isMet) ?? [];
  if (unmet !== undefined) return `the rules do not give the decision that is recorded on ${JSON.stringify(unmet)}`;

  const write = draft.toWrite();
  const { tally } = draft.task;
  const total = (Object.keys(tally) as (keyof Tally)[]).find(
    (name) => !isDeepStrictEqual(tally[name], stored.tally[name]),
  );
  if (total || events !== stored.events) return `its row of tasks has another value for ${total ?? 'events'}`;
  const counts = { facts: write.facts.length, requests: write.requests.length, plan_changes: plans };
  const miscounted = Object.entries(counts).find(([table, count]) => count !== (rows[table] ?? 0));
  return miscounted
    ? `it has ${rows[miscounted[0]] ?? 0} rows in ${miscounted[0]}, and should have ${miscounted[1]}`
    : write;
}

/**
 * Takes no lock, so it leaves out a task that has a backlog or was written meanwhile, and returns the ids of those.
 * Throws a `Breach` for any other that differs.
 */
export async function* compareTasks(scope: Scope, counted: TaskCensus[]): AsyncGenerator<void, string[]> {
  const { sql, projectId } = scope;
  const ids = counted.map(({ id }) => id);
  const before = await readTasks(sql, projectId, ids);
  const baselines = await readBaselineHashes(sql, projectId, ids);
  await scope.settings.refresh(sql);
  const [differences, leftOut] = [new Map<string, string>(), new Set<string>()];
  const writes: TaskWrite[] = [];
  for (const census of counted) {
    const stored = before.get(census.id);
    if (!stored || (await hasLoggedBacklog(sql, projectId, stored))) {
      leftOut.add(census.id);
      continue;
    }
    try {
      const derived = yield* derive(scope, stored, census, baselines.get(census.id));
      if (typeof derived === 'string') differences.set(census.id, derived);
      else writes.push(derived);
    } catch (error) {
      // It is no breach if another erasure has come meanwhile, which the task's version will show.
      if (error instanceof Breach) differences.set(census.id, 'it has another baseline than its erasure left');
      else if (error instanceof ErasedContent) differences.set(census.id, 'nothing is left of one of its events');
      else throw error;
    }
    yield;
  }
  for (const [id, difference] of await findDifferences(sql, projectId, writes)) differences.set(id, difference);
  const after = await readTasks(sql, projectId, ids);
  for (const { id, task } of counted) {
    if (after.get(id)?.version !== task?.version) leftOut.add(id);
    else if (differences.has(id))
      throw new Breach(
        `${named(id)} is not what its log gives: ${differences.get(id)}. "hearsay rebuild" derives its tables again.`,
      );
  }
  return [...leftOut];
}

/** For a task that `compareTasks` left out. Its writers wait, and its backlog is judged first. */
export function compareLocked(services: Services, scope: Scope, id: string): Promise<void> {
  const { projectId } = scope;
  return services.queue.run(projectId, [id], () =>
    inTransaction(services.database.pool, async (sql) => {
      const stored = (await readTasks(sql, projectId, [id], { lock: true })).get(id);
      if (stored && (await hasLoggedBacklog(sql, projectId, stored)))
        await replayForWriting(services, sql, projectId, stored);
      const counted = await takeCensus(sql, projectId, stretchOf(id), 0);
      counted.forEach(checkCensus);
      if ((await runToEnd(compareTasks({ ...scope, sql }, counted))).length > 0)
        throw new Breach(`${named(id)} could not be compared with its log, even under its lock.`);
    }),
  );
}

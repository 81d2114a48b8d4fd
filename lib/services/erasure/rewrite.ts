// Erases within one task's log and derived tables. All of it needs the task's lock and the project's.
import { scrubFacts } from '../../guard/erasure/scrub-facts.ts';
import { inJudgingOrder } from '../../guard/order.ts';
import { type Fact, type FactKey, ONLY, State } from '../../guard/state.ts';
import { ERASED } from '../../protocol/erased.ts';
import { parseStoredJson, stringifyJson } from '../../protocol/json-value.ts';
import type { Actor } from '../../protocol/review.ts';
import type { Step } from '../../protocol/step.ts';
import { type Baseline, readBaselineHashes, writeBaseline } from '../../store/erasure/baselines.ts';
import { markErased, overwriteRows } from '../../store/erasure/log-rows.ts';
import { readLogs } from '../../store/log.ts';
import { recordErasure } from '../../store/proof/erasure.ts';
import type { Sql } from '../../store/sql.ts';
import type { PlanChangeRow } from '../../store/task-write.ts';
import { clearDerived, type TaskRow } from '../../store/tasks.ts';
import { writeTasks } from '../../store/write.ts';
import { giveWay } from '../pace/give-way.ts';
import type { TaskDraft } from '../record/draft.ts';
import { slicesOf } from '../record/slices.ts';
import { draftFromBaseline, draftFromStart } from '../record/start.ts';
import type { Services } from '../services.ts';
import type { Remains } from './remains.ts';

export type Scope = { services: Services; sql: Sql; projectId: number };

/** Derived afresh from the log, so that nothing which was planted in a derived table gets the tree's word. */
export async function baselineOf(scope: Scope, stored: TaskRow, { words, changed }: Remains): Promise<Baseline> {
  const { services, sql, projectId } = scope;
  const { id, head, events, mode } = stored;
  const settings = services.settings.of(projectId);
  const hash = (await readBaselineHashes(sql, projectId, [id])).get(id);
  const { draft, after } = await draftFromStart({ sql, projectId, settings }, stored, hash);
  const logged = (await readLogs(sql, projectId, [{ task: id, after, head }])).get(id) ?? [];
  for (const event of mode === 'observed' ? inJudgingOrder(logged) : logged) {
    draft.derive(event);
    await giveWay();
  }

  const planChanges: PlanChangeRow[] = [];
  for (const row of draft.takeRows().planChanges) {
    const steps = row.steps && stringifyJson(parseStoredJson<Step[]>(row.steps).map((step) => words.step(step)));
    planChanges.push({ ...row, steps });
    await giveWay();
  }
  const held = draft.commit();
  const facts = new Map<FactKey, Fact>();
  for (const [key, fact] of scrubFacts(id, held.facts, words, new Set(changed.map((row) => row.id)))) {
    facts.set(key, fact);
    await giveWay();
  }
  const { tally } = held.task;
  const goal = new State((key) => facts.get(key)).get('task', ONLY)?.goal ? tally.goal : tally.goal && ERASED;
  return { head, events, tally: { ...tally, goal }, lastPlace: held.lastPlace, facts: [...facts], planChanges };
}

/** Returns the draft to take up. Its new version has every other process read the task again. */
export async function restartFrom(
  { services, sql, projectId }: Scope,
  stored: TaskRow,
  baseline: Baseline,
): Promise<{ draft: TaskDraft; hash: string }> {
  const hash = await writeBaseline(sql, projectId, stored.id, baseline);
  const draft = draftFromBaseline(services.settings.of(projectId), stored, baseline, hash);
  await clearDerived(sql, projectId, [stored.id]);
  await writeTasks(sql, projectId, null, [draft.toWrite()]);
  return { draft, hash };
}

/** Puts the change on the record, and makes it. `id` is the erasure's. */
export async function rewriteLog(
  { sql, projectId }: Scope,
  { id, task, by, details }: { id: number; task: string; by: Actor; details: object },
  { changed, taken }: Pick<Remains, 'changed' | 'taken'>,
): Promise<void> {
  await recordErasure(sql, projectId, by, { task, remains: changed, details });
  for (const rows of slicesOf(changed, ({ body, decision }) => (body?.length ?? 0) + (decision?.length ?? 0)))
    await overwriteRows(sql, projectId, task, rows);
  const seqs = taken.map(({ seq }) => seq);
  await markErased(sql, projectId, task, seqs, id);
}

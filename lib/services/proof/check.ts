// The full check of a project: the tree against its checkpoints, the log against the tree, the tables against the log.
import { Breach } from '../../proof/breach.ts';
import { parseCheckpoint } from '../../proof/checkpoint.ts';
import { LogVerifier } from '../../proof/log-verifier.ts';
import type { CheckProgress, CheckResult } from '../../protocol/integrity.ts';
import { isUnavailable } from '../../store/database/unavailable.ts';
import { countAdministration, stretchesOf, takeCensus } from '../../store/proof/census.ts';
import { giveWay } from '../pace/give-way.ts';
import type { Services } from '../services.ts';
import { ProjectSettings } from '../settings.ts';
import { checkIndex } from './check-index.ts';
import { checkCensus, compareLocked, compareTasks } from './check-task.ts';
import { provedEntries } from './proved-entries.ts';
import { type SealedTree, seal } from './seal.ts';

/** It yields after each bounded step, and holds no connection or lock while it is paused. */
export type Check = AsyncGenerator<CheckProgress, CheckResult>;

type Counts = Pick<CheckResult, 'entries' | 'erased' | 'tasks'>;

async function* checkEntries(
  services: Services,
  projectId: number,
  sealed: SealedTree,
  counts: Counts,
): AsyncGenerator<CheckProgress> {
  const { checkpoint } = sealed;
  const extent = { task: null, entries: checkpoint.size };
  const verifier = new LogVerifier(checkpoint, extent);
  for await (const lines of provedEntries(services, projectId, sealed, extent)) {
    for (const line of lines) {
      await giveWay();
      if (!line.ahead) verifier.take(line);
      else verifier.takeErasure(line, line.ahead === true ? checkpoint : parseCheckpoint(line.ahead.checkpoint));
    }
    Object.assign(counts, { entries: verifier.entries, erased: verifier.erased });
    yield { stage: 'entries', done: verifier.entries, total: checkpoint.size };
  }
  verifier.finish();
}

async function* checkTasks(
  services: Services,
  projectId: number,
  size: number,
  counts: Counts,
): AsyncGenerator<CheckProgress> {
  // Settings are read afresh: those that the server holds would hide a change to them.
  const scope = { sql: services.database.pool, projectId, settings: new ProjectSettings(projectId) };
  let { rows, version, covered, tasks } = await countAdministration(scope.sql, projectId, size);
  if (rows !== version)
    throw new Breach(`The administration log has ${rows} rows for ${version} entries: a row was planted or removed.`);
  for await (const stretch of stretchesOf(scope.sql, projectId)) {
    const progress = { stage: 'tasks', done: counts.tasks, total: Math.max(tasks, counts.tasks) } as const;
    const counted = await takeCensus(scope.sql, projectId, stretch, size);
    counted.forEach(checkCensus);
    const steps = compareTasks(scope, counted);
    let step = await steps.next();
    for (; !step.done; step = await steps.next()) yield progress;
    for (const id of step.value) {
      await compareLocked(services, scope, id);
      yield progress;
    }
    counts.tasks += counted.length;
    for (const census of counted) covered += census.covered;
  }
  if (covered !== size)
    throw new Breach(`${covered} entries claim a place in a tree of ${size}: a row of segments was planted.`);
}

/** Only a database that cannot be reached makes it throw. Rows that cannot even be read are a failed check. */
export async function* checkProject(services: Services, projectId: number): Check {
  const startedAt = new Date().toISOString();
  const counts: Counts = { entries: 0, erased: 0, tasks: 0 };
  let [head, breach]: [CheckResult['head'], string | null] = [null, null];
  try {
    const sealed = await seal(services, projectId);
    if (sealed.replaced) throw new Breach(sealed.replaced);
    head = sealed.checkpoint;
    yield* checkEntries(services, projectId, sealed, counts);
    yield* checkTasks(services, projectId, head.size, counts);
    yield* checkIndex(services, projectId, head.size);
  } catch (error) {
    if (isUnavailable(error)) throw error;
    if (!(error instanceof Breach)) services.report('The full check could not read the record', error);
    breach =
      error instanceof Breach
        ? error.message
        : "The record could not be read to its end. The cause is in the server's log.";
  }
  return { startedAt, finishedAt: new Date().toISOString(), breach, head, ...counts };
}

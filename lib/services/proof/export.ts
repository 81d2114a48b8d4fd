import { setTimeout as sleep } from 'node:timers/promises';
import { FORMAT, writeHeader, writeLine } from '../../proof/export-format.ts';
import type { Extent } from '../../proof/log-verifier.ts';
import { HearsayError } from '../../protocol/errors.ts';
import { countTaskEntries } from '../../store/proof/entries.ts';
import { recordAdministration } from '../../store/settings.ts';
import { readTasks } from '../../store/tasks.ts';
import type { Caller } from '../caller.ts';
import { giveWay } from '../pace/give-way.ts';
import type { Services } from '../services.ts';
import { proveConsistency } from './proofs.ts';
import { provedEntries } from './proved-entries.ts';
import { type SealedTree, seal } from './seal.ts';

export type ExportRequest = { task?: string; since?: number };

const NEWLINE = Buffer.from('\n');
const SEAL_TRIES = 50;
const SEAL_PAUSE_MS = 100;

/** The sequencer passes over a task that is being written, so it may take a few tries to cover `head`. */
export async function sealTask(
  services: Services,
  projectId: number,
  task: string,
  head: number,
): Promise<[SealedTree, Extent]> {
  for (let tries = 0; tries < SEAL_TRIES; tries++) {
    const sealed = await seal(services, projectId);
    const entries = await countTaskEntries(services.database.pool, projectId, task, sealed.checkpoint.size);
    if (entries >= head) return [sealed, { task, entries }];
    await sleep(SEAL_PAUSE_MS);
  }
  throw new HearsayError('unavailable', "The task's latest entries are not in the tree yet. Try again.");
}

async function sealProject(services: Services, projectId: number): Promise<[SealedTree, Extent]> {
  const sealed = await seal(services, projectId);
  return [sealed, { task: null, entries: sealed.checkpoint.size }];
}

/** Puts the export on the record, and returns its bytes. Whatever can refuse it does so before the first of them. */
export async function exportLog(
  services: Services,
  { project, actor }: Caller,
  { task, since }: ExportRequest,
): Promise<AsyncGenerator<Buffer>> {
  const { pool } = services.database;
  const stored = task === undefined ? undefined : (await readTasks(pool, project.id, [task])).get(task);
  if (task !== undefined && !stored)
    throw new HearsayError('unknown_task', `There is no task ${JSON.stringify(task)}.`, 'task');
  await recordAdministration(pool, project.id, actor, { kind: 'export', name: 'log', value: { format: FORMAT, task } });
  const [sealed, extent] = await (stored
    ? sealTask(services, project.id, stored.id, stored.head)
    : sealProject(services, project.id));
  const earlier = since === undefined ? null : { size: since, proof: (await proveConsistency(sealed, since)).proof };
  const exportedAt = new Date().toISOString();
  const header = writeHeader({ ...extent, exportedAt, checkpoint: sealed.note, since: earlier }, sealed.signer);

  return (async function* () {
    yield Buffer.concat([header, NEWLINE]);
    for await (const lines of provedEntries(services, project.id, sealed, extent)) {
      const parts: Buffer[] = [];
      for (const line of lines) {
        parts.push(writeLine(line), NEWLINE);
        await giveWay();
      }
      yield Buffer.concat(parts);
    }
  })();
}

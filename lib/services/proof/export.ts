import { FORMAT, writeHeader, writeLine } from '../../proof/export-format.ts';
import { HearsayError } from '../../protocol/errors.ts';
import { countTaskEntries } from '../../store/proof/entries.ts';
import { recordAdministration } from '../../store/settings.ts';
import { readTasks } from '../../store/tasks.ts';
import type { Caller } from '../caller.ts';
import { giveWay } from '../pace/give-way.ts';
import type { Services } from '../services.ts';
import { proveConsistency } from './proofs.ts';
import { provedEntries } from './proved-entries.ts';
import { seal } from './seal.ts';

export type ExportRequest = { task?: string; since?: number };

const NEWLINE = Buffer.from('\n');

/** Puts the export on the record, and returns its bytes. Whatever can refuse it does so before the first of them. */
export async function exportLog(
  services: Services,
  { project, actor }: Caller,
  { task, since }: ExportRequest,
): Promise<AsyncGenerator<Buffer>> {
  const { pool } = services.database;
  if (task !== undefined && !(await readTasks(pool, project.id, [task])).has(task))
    throw new HearsayError('unknown_task', `There is no task ${JSON.stringify(task)}.`, 'task');
  await recordAdministration(pool, project.id, actor, { kind: 'export', name: 'log', value: { format: FORMAT, task } });
  const sealed = await seal(services, project.id);
  const { size } = sealed.checkpoint;
  const entries = task === undefined ? size : await countTaskEntries(pool, project.id, task, size);
  const extent = { task: task ?? null, entries };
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

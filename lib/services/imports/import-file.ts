import type { Part } from '../../importers/pipeline/part.ts';
import { runImport } from '../../importers/pipeline/run-import.ts';
import type { ImportOptions, ImportReport, PartOutcome } from '../../protocol/imports.ts';
import type { Cast } from '../../protocol/span.ts';
import { saveImport } from '../../store/intake/imports.ts';
import type { Caller } from '../caller.ts';
import type { Services } from '../services.ts';
import { readOnThread } from './reader-thread.ts';

/** Stores one part of the file called `name`, wherever that is being read. */
export async function importPart(
  services: Services,
  caller: Caller,
  part: Part,
  { name, principal, planner }: Cast & { name: string },
): Promise<PartOutcome> {
  const outcome = await services.bulk.run('storePart', caller, part, { principal, planner });
  services.intake.note(caller, {
    channel: 'import',
    source: name,
    ...outcome,
    refused: [...part.skipped, ...outcome.refused],
  });
  return outcome;
}

/** Stores a file as observed tasks. Its report can be read under `id` while it runs. */
export function importFile(
  services: Services,
  caller: Caller,
  file: Buffer,
  { id, name, ...options }: ImportOptions & { id: string; name: string },
): Promise<ImportReport> {
  return runImport({ name, size: file.length }, readOnThread(file, options), {
    store: (part) => importPart(services, caller, part, { name, ...options }),
    save: (report) =>
      saveImport(
        services.database.pool,
        caller.project.id,
        { id, senderId: caller.id, sender: caller.actor.name },
        report,
      ),
  });
}

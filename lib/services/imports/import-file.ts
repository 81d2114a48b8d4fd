import { decodeSpans, type Part } from '../../importers/pipeline/part.ts';
import { runImport } from '../../importers/pipeline/run-import.ts';
import type { ImportOptions, ImportReport, PartOutcome } from '../../protocol/imports.ts';
import type { Cast, Skipped, Span } from '../../protocol/span.ts';
import { saveImport } from '../../store/intake/imports.ts';
import type { Caller } from '../caller.ts';
import { observe } from '../observe.ts';
import { giveWay } from '../pace/give-way.ts';
import type { Services } from '../services.ts';
import { ingestSpans } from '../spans/ingest.ts';
import { settleTraces } from '../spans/settle.ts';
import { readOnThread } from './reader-thread.ts';

/** Stores one part of the file called `name`, wherever that is being read. */
export async function storePart(
  services: Services,
  caller: Caller,
  part: Part,
  { name, principal, planner }: Cast & { name: string },
): Promise<PartOutcome> {
  const events = await observe(
    services,
    caller,
    part.events.map(({ json }) => Buffer.from(json)),
  );
  const decoded: { spans: Span[]; refused: Skipped[] } = { spans: [], refused: [] };
  for (const span of decodeSpans(part)) {
    if ('reason' in span) decoded.refused.push(span);
    else decoded.spans.push(span);
    await giveWay();
  }
  const spans = await ingestSpans(services, caller, decoded.spans, { principal, planner });
  const refusedEvents = events.errors.map(({ index, message }) => ({
    where: part.events[index]?.where ?? '',
    reason: message,
  }));
  const outcome = {
    stored: events.stored + spans.stored,
    duplicates: events.duplicates + spans.duplicates,
    refused: [...refusedEvents, ...decoded.refused, ...spans.refused],
  };
  services.intake.note(caller, {
    channel: 'import',
    source: name,
    ...outcome,
    refused: [...part.skipped, ...outcome.refused],
  });
  return { ...outcome, tasks: [...events.tasks, ...(await settleTraces(services, caller.project.id, part.settle))] };
}

/** Stores a file as observed tasks. Its report can be read under `id` while it runs. */
export function importFile(
  services: Services,
  caller: Caller,
  file: Buffer,
  { id, name, ...options }: ImportOptions & { id: string; name: string },
): Promise<ImportReport> {
  return runImport({ name, size: file.length }, readOnThread(file, options), {
    store: (part) => storePart(services, caller, part, { name, ...options }),
    save: (report) =>
      saveImport(
        services.database.pool,
        caller.project.id,
        { id, senderId: caller.id, sender: caller.actor.name },
        report,
      ),
  });
}

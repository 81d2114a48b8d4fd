import { HearsayError } from '../../protocol/errors.ts';
import { type ImportReport, LISTED, type PartOutcome } from '../../protocol/imports.ts';
import { cut } from '../spans/fit.ts';
import type { Part } from './part.ts';
import { type Reading, shortened } from './read-parts.ts';

/** Where an import's parts and its report go: the server's own services, or its API. */
export type ImportSink = {
  store(part: Part): Promise<PartOutcome>;
  /** Called now and then, and last with the final state. The report lists only the first tasks. */
  save(report: ImportReport): Promise<unknown>;
};

const SAVE_EVERY_MS = 250;
/** A file with this many bad records in a row is not what it began as, and refusing each costs far more than reading it. */
const SKIPS_IN_A_ROW = 20_000;

function nothingKept({ skipped: [first], skippedCount }: ImportReport): HearsayError {
  if (!first) return new HearsayError('invalid_input', 'The file holds no messages, events or spans.');
  const others = skippedCount > 1 ? ` (and ${(skippedCount - 1).toLocaleString('en')} more)` : '';
  return new HearsayError(
    'invalid_input',
    `Nothing in the file could be stored. At ${first.where}${others}: ${first.reason}`,
  );
}

/** Stores a file's parts in order, and returns its report with every task. It throws if the file gave nothing, or broke off. */
export async function runImport(
  file: { name: string; size?: number },
  readings: AsyncIterable<Reading>,
  sink: ImportSink,
): Promise<ImportReport> {
  const counts = { bytes: 0, events: 0, spans: 0, stored: 0, duplicates: 0, skippedCount: 0, taskCount: 0 };
  const report: ImportReport = { ...file, state: 'running', ...counts, skipped: [], notes: [], tasks: [] };
  const tasks = new Set<string>();
  let skipsInARow = 0;
  let savedAt = performance.now();

  async function store({ part, ...progress }: Reading): Promise<void> {
    const outcome = await sink.store(part);
    const skipped = [...part.skipped, ...outcome.refused];
    for (const task of outcome.tasks)
      if (tasks.size < tasks.add(task).size && tasks.size <= LISTED.tasks) report.tasks.push(task);
    Object.assign(report, progress, { taskCount: tasks.size });
    report.events += part.events.length;
    report.spans += part.spans.length;
    report.stored += outcome.stored;
    report.duplicates += outcome.duplicates;
    report.skippedCount += skipped.length;
    report.skipped.push(...skipped.slice(0, LISTED.skipped - report.skipped.length).map(shortened));
    skipsInARow = outcome.stored + outcome.duplicates > 0 ? 0 : skipsInARow + skipped.length;
    const last = skipped.at(-1);
    if (last && skipsInARow >= SKIPS_IN_A_ROW) {
      const cause = `${SKIPS_IN_A_ROW.toLocaleString('en')} records in a row were skipped, so the rest was not read.`;
      throw new HearsayError('invalid_input', `${cause} The last, at ${last.where}: ${last.reason}`);
    }
    if (performance.now() - savedAt < SAVE_EVERY_MS) return;
    await sink.save(report);
    savedAt = performance.now();
  }

  // The next part is read while this one is stored.
  let storing: Promise<void> = Promise.resolve();
  try {
    for await (const reading of readings) {
      await storing;
      storing = store(reading);
      storing.catch(() => {});
    }
    await storing;
    if (report.stored + report.duplicates === 0) throw nothingKept(report);
  } catch (error) {
    await storing.catch(() => {});
    if (error instanceof HearsayError && report.stored > 0)
      error.message += ` The ${report.stored.toLocaleString('en')} records stored before that are kept, and importing the file again will not repeat them.`;
    // The first failure is the one to tell. A sink that has just failed may well fail again.
    await sink.save({ ...report, state: 'failed', failure: cut((error as Error).message, 1000) }).catch(() => {});
    throw error;
  }
  await sink.save({ ...report, state: 'done' });
  return { ...report, state: 'done', tasks: [...tasks] };
}

import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { Command, Option } from 'commander';
import { readParts } from '../importers/pipeline/read-parts.ts';
import { runImport } from '../importers/pipeline/run-import.ts';
import { IMPORTERS } from '../importers/registry.ts';
import { DATE_ORDERS } from '../protocol/date-order.ts';
import { HearsayError, parseInput } from '../protocol/errors.ts';
import { describeOutcome, describeProgress } from '../protocol/import-wording.ts';
import { type ImportOptions, type ImportReport, importOptionsSchema } from '../protocol/imports.ts';
import type { Link } from '../protocol/views.ts';
import { HttpClient } from '../sdk/http.ts';
import { type Patience, withRetries } from '../sdk/retry.ts';
import { connectionHelp } from './connection-help.ts';
import { print, printFailure, printNote, showProgress } from './terminal.ts';

const TIMEOUT_MS = 10 * 60_000;
/** A long import should outlast a busy moment. Sending a part again stores nothing twice. */
const PATIENCE: Patience = { waitsMs: [250, 1000, 3000], withinMs: Infinity };
const LOGGED_EVERY_MS = 5000;
const SHOWN = 20;

const HELP = `
The format is detected, gzipped or not:
${IMPORTERS.map(({ description }) => `  ${description}`).join('\n')}

JSON Lines, JSON arrays and CSV may be of any size. Importing a file again adds
nothing. A bad file or record costs only itself, and makes the command exit with 1.

Examples:
  hearsay import logs/*.json
  hearsay import chat.csv --principal customer --planner supervisor
  cat spans.jsonl | hearsay import -`;

export const importCommand: Command = new Command('import')
  .description('import traces and transcripts of past runs as observed tasks')
  .argument('<files...>', 'files, or - for standard input')
  .option('--principal <name>', 'the agent or person whose task it is')
  .option('--planner <name>', 'the agent that keeps the plan')
  .option('--task <id>', 'the task of a transcript that names none')
  .addOption(new Option('--dates <order>', 'how to read a date such as 03/04/2026').choices(DATE_ORDERS))
  .addHelpText('after', `${HELP}\n${connectionHelp('runtime', 'admin')}`)
  .action(importFiles);

async function importFiles(files: string[], flags: unknown): Promise<void> {
  const options = parseInput(importOptionsSchema, flags);
  const client = new HttpClient({ timeoutMs: TIMEOUT_MS });
  for (const file of files) {
    try {
      await importFile(client, file, options);
    } catch (error) {
      // A refused key or a lost server is no fault of this file, and would fail every other one too.
      if (!(error instanceof HearsayError) || ['unauthenticated', 'forbidden', 'unavailable'].includes(error.code))
        throw error;
      printFailure(`${file}: ${error.message}`);
    }
  }
}

async function* bytesOf(file: string): AsyncGenerator<Buffer> {
  try {
    yield* file === '-' ? process.stdin : createReadStream(file);
  } catch (error) {
    const { errno = 0, message } = error as NodeJS.ErrnoException;
    throw new HearsayError('invalid_input', `Cannot read it: ${getSystemErrorMap().get(errno)?.[1] ?? message}.`);
  }
}

/** A terminal has one line that changes. A log has a line now and then. */
function progressPrinter(): (report: ImportReport) => void {
  let loggedAt = performance.now();
  return (report) => {
    const line = report.state === 'running' ? `${report.name}: ${describeProgress(report)}` : '';
    if (process.stderr.isTTY) showProgress(line);
    else if (line && performance.now() - loggedAt > LOGGED_EVERY_MS) {
      printNote(line);
      loggedAt = performance.now();
    }
  };
}

async function importFile(client: HttpClient, file: string, options: ImportOptions): Promise<void> {
  const [id, name, printProgress] = [randomUUID(), file === '-' ? 'standard input' : basename(file), progressPrinter()];
  const size = file === '-' ? undefined : (await stat(file).catch(() => undefined))?.size;
  const query = new URLSearchParams({ name, principal: options.principal ?? '', planner: options.planner ?? '' });
  let link: Link = { url: '' };
  const report = await runImport({ name, size }, readParts(bytesOf(file), options), {
    store: (part) => withRetries(() => client.call('POST', `/api/v1/imports/parts?${query}`, part), PATIENCE),
    async save(progress) {
      printProgress(progress);
      const put = (): Promise<Link> => client.call('PUT', `/api/v1/imports/${id}`, progress);
      link = await (progress.failure ? put() : withRetries(put, PATIENCE));
    },
  });
  printReport(file, report, link);
}

function printReport(file: string, report: ImportReport, { url }: Link): void {
  const { format, tasks, notes, skipped, skippedCount } = report;
  print(`${file}: ${format}, ${describeOutcome(report)}`);
  // The link is to the first task, and the others' pages are its siblings.
  const folder = url.slice(0, url.lastIndexOf('/') + 1);
  for (const task of tasks.slice(0, SHOWN)) print(`  ${folder}${encodeURIComponent(task)}`);
  if (tasks.length > SHOWN) print(`  and ${tasks.length - SHOWN} more`);
  for (const note of notes) printNote(`${file}: ${note}`);
  for (const { where, reason } of skipped) printFailure(`${file}: ${where}: ${reason}`);
  if (skippedCount > skipped.length) printFailure(`${file}: and ${skippedCount - skipped.length} more`);
}

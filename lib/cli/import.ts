import { createReadStream } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { Command } from 'commander';
import { HearsayError } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import type { ImportAnswer } from '../protocol/views.ts';
import { HttpClient } from '../sdk/http.ts';
import { connectionHelp } from './connection-help.ts';
import { print, printFailure, reportingFailures } from './terminal.ts';

const TIMEOUT_MS = 10 * 60_000;
const LINKS_SHOWN = 20;

const HELP = `
The format is detected: Hearsay events (JSON Lines, a JSON array or one object)
or a Magentic-One log, gzipped or not. Importing a file again adds nothing.
A bad file or event costs only itself, and makes the command exit with 1.

Examples:
  hearsay import logs/*.json
  cat events.jsonl | hearsay import -`;

export const importCommand: Command = new Command('import')
  .description('import logs of past runs as observed tasks')
  .argument('<files...>', 'files of up to 64 MiB each, or - for standard input')
  .addHelpText('after', `${HELP}\n${connectionHelp('runtime', 'admin')}`)
  .action(reportingFailures(importFiles));

async function importFiles(files: string[]): Promise<void> {
  const client = new HttpClient({ timeoutMs: TIMEOUT_MS });
  for (const file of files) {
    try {
      printAnswer(file, await client.call('POST', '/api/v1/imports', await readBytes(file)));
    } catch (error) {
      // A refused key is no fault of this file, and would fail every other one too.
      if (!(error instanceof HearsayError) || error.code === 'unauthenticated' || error.code === 'forbidden')
        throw error;
      printFailure(`${file}: ${error.message}`);
    }
  }
}

async function readBytes(file: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
      size += chunk.length;
      if (size > LIMITS.requestBytes) break;
      chunks.push(chunk);
    }
  } catch (error) {
    const { errno = 0, message } = error as NodeJS.ErrnoException;
    throw new HearsayError('invalid_input', `Cannot read it: ${getSystemErrorMap().get(errno)?.[1] ?? message}.`);
  }
  if (size > LIMITS.requestBytes) {
    throw new HearsayError(
      'too_large',
      `It is larger than the limit of ${LIMITS.requestBytes / 2 ** 20} MiB. Split it, and import the parts.`,
    );
  }
  return Buffer.concat(chunks);
}

function printAnswer(file: string, { format, stored, duplicates, errors, tasks, url }: ImportAnswer): void {
  print(
    `${file}: ${format}, ${stored} stored, ${duplicates} already there${errors.length > 0 ? `, ${errors.length} refused` : ''}`,
  );
  // The answer links to the first task, and the others' pages are its siblings.
  const folder = url.slice(0, url.lastIndexOf('/') + 1);
  for (const task of tasks.slice(0, LINKS_SHOWN)) print(`  ${folder}${encodeURIComponent(task)}`);
  if (tasks.length > LINKS_SHOWN) print(`  and ${tasks.length - LINKS_SHOWN} more`);
  for (const { index, message } of errors) printFailure(`${file}: event ${index + 1}: ${message}`);
}

import { stat } from 'node:fs/promises';
import { Command } from 'commander';
import { verifyExport } from '../proof/verify-export.ts';
import { HearsayError } from '../protocol/errors.ts';
import { HttpClient } from '../sdk/http.ts';
import { connectionHelp } from './connection-help.ts';
import { readChunks, writeChunks } from './files.ts';
import { readCheckpointFile } from './pinned.ts';
import { counted, printNote } from './terminal.ts';

type Options = { out: string; task?: string; since?: string };

const TIMEOUT_MS = 10 * 60_000;

const HELP = `
Each line holds an entry as it was sent, with its proof. The first holds a signed
checkpoint that covers them all. The export itself goes on the record.

Examples:
  hearsay export --out audit.jsonl.gz
  hearsay export --task release-42 --out release-42.jsonl`;

export const exportCommand: Command = new Command('export')
  .description("export the project's log, or a task's, with proofs")
  .requiredOption('-o, --out <file>', 'where to write JSON Lines; gzipped if it ends in .gz')
  .option('--task <id>', 'only this task')
  .option('--since <file>', "an earlier checkpoint that a task's export will be verified against")
  .addHelpText('after', `${HELP}\n${connectionHelp('viewer', 'reviewer', 'admin')}`)
  .action(exportLog);

async function exportLog({ out, task, since }: Options): Promise<void> {
  if (task === '')
    throw new HearsayError('invalid_input', '--task is empty. Leave it out to export the whole project.');
  const earlier = since === undefined ? undefined : await readCheckpointFile(since);
  const query = new URLSearchParams({ ...(task && { task }), ...(earlier && { since: String(earlier.size) }) });
  const bytes = new HttpClient({ timeoutMs: TIMEOUT_MS }).download('POST', `/api/v1/integrity/exports?${query}`);
  await writeChunks(out, bytes, { gzip: out.endsWith('.gz') });
  if (!(await stat(out)).isFile()) return;

  const { header } = await verifyExport(readChunks(out), { earlier }).catch((error: Error) => {
    throw new HearsayError('integrity_breach', `${out} is written, and does not verify. ${error.message}`);
  });
  printNote(`Wrote ${counted(header.entries, 'entry', 'entries')} to ${out}, signed by ${header.key}`);
}

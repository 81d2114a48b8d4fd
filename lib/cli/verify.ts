import { Command } from 'commander';
import { type Pinned, verifyExport } from '../proof/verify-export.ts';
import { HearsayError } from '../protocol/errors.ts';
import { readChunks } from './files.ts';
import { readCheckpointFile, readKey } from './pinned.ts';
import { counted, print, printNote } from './terminal.ts';
import { verifyDatabase, verifyThroughServer } from './verify-live.ts';

type Options = { key?: string; checkpoint?: string; project?: string; direct?: boolean };

const HELP = `
A file is checked offline. With no file it checks the live record, derived tables
included: the project of HEARSAY_KEY through the server at HEARSAY_URL or, if no
key is set, every project in the database that DATABASE_URL or HEARSAY_DATA_DIR
names. It exits with 1, naming the first bad entry, if anything is wrong.

Examples:
  hearsay verify audit.jsonl --key key.txt --checkpoint last-month.txt
  hearsay verify`;

export const verifyCommand: Command = new Command('verify')
  .description('check an export offline, or the live record')
  .argument('[file]', 'an export, gzipped or not, or - for standard input')
  .option('--key <key>', "the log's public key, or a file that holds it")
  .option('--checkpoint <file>', 'an earlier checkpoint, which the log must extend')
  .option('--direct', 'open the database even if HEARSAY_KEY is set')
  .option('--project <slug>', 'open the database, and check only this project')
  .addHelpText('after', HELP)
  .action(verify);

async function verify(file: string | undefined, { key, checkpoint, project, direct }: Options): Promise<void> {
  const pinned: Pinned = {
    key: key === undefined ? undefined : await readKey(key),
    earlier: checkpoint === undefined ? undefined : await readCheckpointFile(checkpoint),
  };
  const isDirect = direct || project !== undefined;
  if (file !== undefined && isDirect)
    throw new HearsayError('invalid_input', '--direct and --project are for the live record, and take no file.');
  if (file !== undefined) return verifyFile(file, pinned);
  if (isDirect) return verifyDatabase(pinned, project);
  if (process.env.HEARSAY_KEY) return verifyThroughServer(pinned);
  printNote('Opening the database. To check through a running server instead, set HEARSAY_KEY.');
  return verifyDatabase(pinned, undefined);
}

async function verifyFile(file: string, pinned: Pinned): Promise<void> {
  const { header, checkpoint, erased } = await verifyExport(readChunks(file), pinned);
  const what = header.task === null ? 'the whole log' : `all of task ${JSON.stringify(header.task)}`;
  print(`Verified ${counted(header.entries, 'entry', 'entries')}: ${what}, as of ${header.exportedAt}.`);
  if (erased > 0) print(`The content of ${counted(erased, 'entry', 'entries')} was erased, on the record.`);
  print(`Log:  ${checkpoint.origin}, size ${checkpoint.size}`);
  print(`Root: ${checkpoint.root}`);
  print(`Key:  ${header.key}${pinned.key ? ' (pinned)' : ''}`);
  if (!pinned.key)
    print(
      'Not proved: who made this file. It brings its own key, so anyone could have rewritten and signed all of it. Pin the key with --key.',
    );
  print(
    pinned.earlier
      ? `The log extends the earlier checkpoint, of size ${pinned.earlier.size}.`
      : "Not proved: that the key's holder has never rewritten the log. Give an earlier checkpoint with --checkpoint.",
  );
}

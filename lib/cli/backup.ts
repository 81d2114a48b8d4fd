import { Command } from 'commander';
import { writeBackup } from '../store/backup/write-backup.ts';
import { openBackend } from '../store/database/open.ts';
import { pemOf, Vault } from '../store/proof/vault.ts';
import { writeChunks } from './files.ts';
import { STORE_HELP, settingsOfExistingStore } from './open-store.ts';
import { counted, printNote } from './terminal.ts';

const HELP = `
It holds every project as of one moment, with agents' text, password hashes,
webhook secrets and the data folder's signing key. Keep it as safe as the server.
Servers on Postgres can keep running; stop one that uses the embedded database.

Example:
  hearsay backup --out hearsay.backup.gz`;

export const backupCommand: Command = new Command('backup')
  .description('write the whole database to one file')
  .requiredOption('-o, --out <file>', 'where to write it, gzipped')
  .option('--no-key', 'leave the signing key out')
  .addHelpText('after', `${HELP}\n${STORE_HELP}`)
  .action(backUp);

async function backUp({ out, key: withKey }: { out: string; key: boolean }): Promise<void> {
  const settings = settingsOfExistingStore();
  const vault = new Vault(settings);
  const key = withKey && !settings.signingKey ? await vault.storedKey() : undefined;
  const counts = { tables: 0, rows: 0 };
  const backend = await openBackend({ url: settings.databaseUrl, dataDir: settings.dataDir });
  await writeChunks(out, writeBackup(backend.pool, key ? pemOf(key) : null, counts), { gzip: true }).finally(
    backend.close,
  );
  printNote(`Wrote ${counted(counts.rows, 'row')} of ${counted(counts.tables, 'table')} to ${out}.`);
  printNote(
    key
      ? 'It holds the signing key. Keep it as safe as the server.'
      : `It does not hold the signing key. Keep ${settings.signingKey ? 'HEARSAY_SIGNING_KEY' : "the server's signing-key.pem"} too.`,
  );
}

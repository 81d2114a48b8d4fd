import { Command } from 'commander';
import { restoreBackup } from '../store/backup/restore-backup.ts';
import { openBackend } from '../store/database/open.ts';
import { describePostgres } from '../store/database/postgres.ts';
import { parseSigningKey, Vault } from '../store/proof/vault.ts';
import { readChunks } from './files.ts';
import { STORE_HELP } from './open-store.ts';
import { readSettings, type Settings } from './server/settings.ts';
import { counted, print } from './terminal.ts';

const HELP = `
The database must be new, and may be of the other kind. If anything fails, it is
left empty. A backup from an older version is migrated as it is restored.

Example:
  DATABASE_URL=postgres://hearsay@db/hearsay hearsay restore hearsay.backup.gz`;

export const restoreCommand: Command = new Command('restore')
  .description('fill an empty database from a backup')
  .argument('<file>', 'what "hearsay backup" wrote, or - for standard input')
  .addHelpText('after', `${HELP}\n${STORE_HELP}`)
  .action(restore);

async function restore(file: string): Promise<void> {
  const settings = readSettings(process.env);
  const { databaseUrl: url, dataDir } = settings;
  const backend = await openBackend({ url, dataDir });
  const { header, tables, rows, skipped } = await restoreBackup(backend.pool, readChunks(file))
    .catch((error: Error) => {
      throw new Error(`${error.message.replace(/\.?$/, '.')} Nothing was restored.`);
    })
    .finally(backend.close);
  print(
    `Restored ${counted(rows, 'row')} of ${counted(tables, 'table')}, as of ${header.createdAt}, to ${url ? describePostgres(url) : dataDir}.`,
  );
  if (skipped.length > 0) print(`Left out, as not Hearsay's: ${skipped.join(', ')}.`);
  const aside = await new Vault(settings).setCheckpointsAside();
  if (aside) print(`The checkpoints that were signed for this database before are now in ${aside}.`);
  print(await restoreKey(settings, header.signingKey));
}

/** No key is ever replaced. Returns what to tell the operator. */
async function restoreKey(settings: Settings, pem: string | null): Promise<string> {
  const vault = new Vault(settings);
  const key = pem && parseSigningKey(pem);
  if (!pem || !key)
    return `The backup holds no signing key. Before the server starts, put the old one at ${vault.keyFile} or in HEARSAY_SIGNING_KEY, or it will sign with a new one.`;
  if ((settings.signingKey ?? (await vault.offerKey(key))).equals(key))
    return `The signing key is in ${settings.signingKey ? 'HEARSAY_SIGNING_KEY' : vault.keyFile}.`;
  const beside = await vault.keepBeside(key);
  return `The server will sign with the key that it already has, and auditors know another: the backup's, which is now in ${beside}.`;
}

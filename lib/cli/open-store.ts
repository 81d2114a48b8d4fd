import { existsSync } from 'node:fs';
import { HearsayError } from '../protocol/errors.ts';
import { clusterDir } from '../store/database/embedded/start.ts';
import { type Database, openDatabase } from '../store/database/open.ts';
import { readSettings, type Settings } from './server/settings.ts';

export const STORE_HELP = `
Run it on the server's machine. It needs no key: it opens the database itself,
and finds it as "hearsay serve" does, through DATABASE_URL or HEARSAY_DATA_DIR.`;

/** The server's settings, for a command that must not take a mistyped folder for a new, empty database. */
export function settingsOfExistingStore(): Settings {
  const settings = readSettings(process.env);
  if (settings.databaseUrl || existsSync(clusterDir(settings.dataDir))) return settings;
  throw new HearsayError(
    'not_found',
    `There is no database in ${settings.dataDir}. Set HEARSAY_DATA_DIR or DATABASE_URL as for the server.`,
  );
}

/**
 * Opens the server's database for the length of `work`, and migrates it as the server would.
 * The embedded one admits one process, so this fails, saying so, while a server is using it.
 */
export async function withStore<Result>(
  work: (database: Database, settings: Settings) => Promise<Result>,
): Promise<Result> {
  const settings = settingsOfExistingStore();
  const database = await openDatabase({ url: settings.databaseUrl, dataDir: settings.dataDir });
  try {
    return await work(database, settings);
  } finally {
    await database.close();
  }
}

import { type Database, openDatabase } from '../store/database/open.ts';
import { readSettings, type Settings } from './server/settings.ts';

export const STORE_HELP = `
Run it on the server's machine. It needs no key: it opens the database itself,
and finds it as "hearsay serve" does, through DATABASE_URL or HEARSAY_DATA_DIR.`;

/**
 * Opens the server's database for the length of `work`, creating and migrating it as the server would.
 * The embedded one admits one process, so this fails, saying so, while a server is using it.
 */
export async function withStore<Result>(
  work: (database: Database, settings: Settings) => Promise<Result>,
  settings: Settings = readSettings(process.env),
): Promise<Result> {
  const database = await openDatabase({ url: settings.databaseUrl, dataDir: settings.dataDir });
  try {
    return await work(database, settings);
  } finally {
    await database.close();
  }
}

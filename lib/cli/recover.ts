import { Command } from 'commander';
import { parseInput } from '../protocol/errors.ts';
import { emailSchema } from '../protocol/people.ts';
import { createRecoveryLink, type Recovery } from '../services/access/links.ts';
import { FIRST_PROJECT } from '../services/access/projects.ts';
import { STORE_HELP, withStore } from './open-store.ts';
import { localUrl } from './server/listener.ts';
import { askRunningServer } from './server/recovery-socket.ts';
import { readSettings } from './server/settings.ts';
import { print, printNote } from './terminal.ts';

const HELP = `
With an e-mail address, the link sets a new password for that person and ends
their sessions. Without one, it signs in as a project's first admin. The server
may be running or stopped.`;

export const recoverCommand: Command = new Command('recover')
  .description('print a link that lets a locked-out person back in')
  .argument('[email]', 'whose password to reset')
  .option('--project <slug>', 'without an address, the project to open', FIRST_PROJECT.slug)
  .addHelpText('after', `${HELP}\n${STORE_HELP}`)
  .action(recover);

async function recover(email: string | undefined, { project }: { project: string }): Promise<void> {
  const recovery: Recovery = email ? { email: parseInput(emailSchema, email) } : { project };
  const settings = readSettings(process.env);
  const origin = settings.publicUrl ?? localUrl(settings.host, settings.port);
  const url =
    (settings.databaseUrl ? undefined : await askRunningServer(settings.dataDir, recovery)) ??
    origin + (await withStore((database) => createRecoveryLink(database, recovery)));
  printNote('This link works once, for 15 minutes. Treat it as a password.');
  print(url);
}

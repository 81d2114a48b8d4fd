#!/usr/bin/env node
import { Command } from 'commander';
import manifest from '#package' with { type: 'json' };
import { backupCommand } from './backup.ts';
import { demoCommand } from './demo.ts';
import { exportCommand } from './export.ts';
import { importCommand } from './import.ts';
import { keysCommand } from './keys.ts';
import { policyCommand } from './policy.ts';
import { proxyCommand } from './proxy.ts';
import { rebuildCommand } from './rebuild.ts';
import { recoverCommand } from './recover.ts';
import { redteamCommand } from './redteam.ts';
import { restoreCommand } from './restore.ts';
import { serveCommand } from './serve.ts';
import { signInLinkCommand } from './sign-in-link.ts';
import { printable } from './terminal.ts';
import { verifyCommand } from './verify.ts';

/** Grouped by what each command needs. */
const COMMANDS: Record<string, Command[]> = {
  'Start here:': [serveCommand],
  'With a running server, found through HEARSAY_URL and HEARSAY_KEY:': [
    demoCommand,
    importCommand,
    proxyCommand,
    policyCommand,
    keysCommand,
    signInLinkCommand,
    exportCommand,
  ],
  'With a running server, or without one:': [redteamCommand, verifyCommand],
  'On the database itself, found through DATABASE_URL or HEARSAY_DATA_DIR:': [
    backupCommand,
    restoreCommand,
    rebuildCommand,
    recoverCommand,
  ],
};

const program = new Command('hearsay')
  .description(`${manifest.description}.`)
  .version(manifest.version)
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .addHelpText('after', '\nRun "hearsay <command> --help" for its options and examples.');

for (const [heading, commands] of Object.entries(COMMANDS)) {
  for (const command of commands) program.addCommand(command.helpGroup(heading));
}
program.commandsGroup('Help:').helpCommand(true);

try {
  await program.parseAsync();
} catch (error) {
  program.error(printable(`error: ${error instanceof Error ? error.message : error}`));
}

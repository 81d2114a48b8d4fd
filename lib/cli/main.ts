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
import { verifyCommand } from './verify.ts';

const program = new Command('hearsay')
  .description(`${manifest.description}.`)
  .version(manifest.version)
  .addHelpText(
    'after',
    `
Start with "hearsay serve". Most other commands talk to a running server, which
they find through HEARSAY_URL and HEARSAY_KEY. Each one's --help says what it needs.`,
  );

for (const command of [
  serveCommand,
  proxyCommand,
  importCommand,
  demoCommand,
  redteamCommand,
  policyCommand,
  keysCommand,
  signInLinkCommand,
  recoverCommand,
  exportCommand,
  verifyCommand,
  backupCommand,
  restoreCommand,
  rebuildCommand,
]) {
  program.addCommand(command);
}

try {
  await program.parseAsync();
} catch (error) {
  program.error(`error: ${error instanceof Error ? error.message : error}`);
}

#!/usr/bin/env node
import { Command } from 'commander';
import manifest from '#package' with { type: 'json' };
import { demoCommand } from './demo.ts';
import { importCommand } from './import.ts';
import { keysCommand } from './keys.ts';
import { policyCommand } from './policy.ts';
import { proxyCommand } from './proxy.ts';
import { recoverCommand } from './recover.ts';
import { redteamCommand } from './redteam.ts';
import { serveCommand } from './serve.ts';
import { signInLinkCommand } from './sign-in-link.ts';

const program = new Command('hearsay')
  .description(`${manifest.description}.`)
  .version(manifest.version)
  .addHelpText(
    'after',
    `
Start with "hearsay serve". The other commands talk to a running server, which
they find through HEARSAY_URL and HEARSAY_KEY.`,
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
]) {
  program.addCommand(command);
}

try {
  await program.parseAsync();
} catch (error) {
  program.error(`error: ${error instanceof Error ? error.message : error}`);
}

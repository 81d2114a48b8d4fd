import { Command } from 'commander';
import { HearsayError } from '../protocol/errors.ts';
import type { VersionedPolicy } from '../protocol/policy.ts';
import { policyChanges } from '../protocol/policy-changes.ts';
import type { PolicyVersion } from '../protocol/policy-views.ts';
import { HttpClient } from '../sdk/http.ts';
import { connectionHelp } from './connection-help.ts';
import { readPolicyFile } from './policy/policy-file.ts';
import { replayCommand } from './policy/replay.ts';
import { describeChange, describePolicy, describeVersion } from './policy/report.ts';
import { print } from './terminal.ts';
import { wholeNumber } from './whole-number.ts';

const PATH = '/api/v1/policy';

const APPLY_HELP = `
"hearsay policy get" writes the version into the file, and apply refuses the file
if someone has changed the policy since. A file with no version replaces whatever
is in force: keep it so when the file is the source of truth.`;

export const policyCommand: Command = new Command('policy')
  .description("read, replay, apply and roll back the project's policy")
  .showHelpAfterError('Run "hearsay policy --help" for its commands.')
  .addHelpText('afterAll', `${connectionHelp('viewer', 'admin')}; apply and rollback need admin`);

policyCommand
  .command('show', { isDefault: true })
  .description('show the policy in force (the default)')
  .action(async () => describePolicy(await readInForce()).forEach(print));

policyCommand
  .command('get')
  .description('print the policy in force as JSON, to save and edit')
  .action(async () => console.log(JSON.stringify(await readInForce(), null, 2)));

policyCommand.addCommand(replayCommand);

policyCommand
  .command('apply')
  .description('put the policy in a file in force, for events from now on')
  .argument('<file>', 'a policy in JSON, or - for standard input')
  .option('--note <text>', 'why, for the history')
  .option('--force', "apply it even if the file's version is no longer in force")
  .addHelpText('after', APPLY_HELP)
  .action(apply);

policyCommand
  .command('history')
  .description('list every version, newest first, with who changed what')
  .option('--json', 'print one line of JSON for each version')
  .action(history);

policyCommand
  .command('rollback')
  .description('put an earlier version back in force, as a new version')
  .argument('<version>', 'the version to bring back', wholeNumber(1, 1e9))
  .option('--note <text>', 'why, for the history')
  .action(rollBack);

function readInForce(): Promise<VersionedPolicy> {
  return new HttpClient().call('GET', PATH);
}

function printOutcome(before: VersionedPolicy, after: VersionedPolicy): void {
  if (before.version === after.version) print(`Nothing to change: version ${after.version} is the same.`);
  else print(`Version ${after.version} is in force:`);
  for (const change of policyChanges(before, after)) print(describeChange(change));
}

async function apply(file: string, { note, force }: { note?: string; force?: boolean }): Promise<void> {
  const policy = await readPolicyFile(file);
  const inForce = await readInForce();
  const { version = inForce.version } = policy;
  if (!force && version !== inForce.version && policyChanges(inForce, policy).length > 0) {
    throw new HearsayError(
      'wrong_state',
      `${file} was made from version ${version}, but version ${inForce.version} is in force. See what changed with "hearsay policy history". To replace it anyway, add --force.`,
    );
  }
  printOutcome(inForce, await new HttpClient().call('PUT', PATH, { ...policy, replaces: inForce.version, note }));
}

async function history({ json }: { json?: boolean }): Promise<void> {
  for await (const version of new HttpClient().list<PolicyVersion>(`${PATH}/versions`)) {
    if (json) console.log(JSON.stringify(version));
    else describeVersion(version).forEach(print);
  }
}

async function rollBack(version: number, { note }: { note?: string }): Promise<void> {
  const inForce = await readInForce();
  const edit = { version, replaces: inForce.version, note };
  printOutcome(inForce, await new HttpClient().call('POST', `${PATH}/rollback`, edit));
}

import { Command, Option } from 'commander';
import { type KeyInput, type KeySummary, type NewKey, ROLES } from '../protocol/access.ts';
import { HttpClient } from '../sdk/http.ts';
import { connectionHelp } from './connection-help.ts';
import { print, printable, printNote } from './terminal.ts';

const CREATE_HELP = `
Roles:
  runtime   sends any event, and reads: for the code that runs your agents
  agent     sends and reads as the one agent given in --agent
  viewer    reads
  reviewer  reads and reviews; with --agent, as a supervisor agent
  admin     does everything

Example:
  KEY=$(hearsay keys create ci --role runtime)`;

export const keysCommand: Command = new Command('keys')
  .description("list, create and revoke the project's API keys")
  .showHelpAfterError('Run "hearsay keys --help" for its commands: list, create and revoke.')
  .addHelpText('afterAll', connectionHelp('admin'));

keysCommand
  .command('list', { isDefault: true })
  .description('list the keys, without their secrets (the default)')
  .action(listKeys);

keysCommand
  .command('create')
  .description('create a key, and print it this once')
  .argument('<name>', 'what the key is for')
  .addOption(new Option('--role <role>', 'what the key may do').choices(ROLES).makeOptionMandatory())
  .option('--agent <id>', 'the agent that an agent or reviewer key acts as')
  .addHelpText('after', CREATE_HELP)
  .action(createKey);

keysCommand
  .command('revoke')
  .description('stop a key from working, for good')
  .argument('<id>', 'the id that "hearsay keys" lists')
  .action(revokeKey);

async function listKeys(): Promise<void> {
  const header = ['ID', 'NAME', 'ROLE', 'AGENT', 'CREATED', 'REVOKED'];
  const rows = [header];
  for await (const { id, name, role, agent, createdAt, revokedAt } of new HttpClient().list<KeySummary>(
    '/api/v1/keys',
  )) {
    rows.push([id, name, role, agent ?? '-', createdAt, revokedAt ?? '-'].map(printable));
  }
  const widths = header.map((_, column) => rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0));
  for (const row of rows) {
    const cells = row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
    print(cells.join('  ').trimEnd());
  }
}

async function createKey(name: string, { role, agent }: Omit<KeyInput, 'name'>): Promise<void> {
  const { id, key } = await new HttpClient().call<NewKey>('POST', '/api/v1/keys', { name, role, agent });
  printNote(`Created key ${id}. Store it now: it is not shown again.`);
  print(key);
}

async function revokeKey(id: string): Promise<void> {
  await new HttpClient().call('DELETE', `/api/v1/keys/${encodeURIComponent(id)}`);
  print(`Revoked key ${id}.`);
}

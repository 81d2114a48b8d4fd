import { Command } from 'commander';
import type { Link } from '../protocol/views.ts';
import { HttpClient } from '../sdk/http.ts';
import { connectionHelp } from './connection-help.ts';
import { print, printNote } from './terminal.ts';

const HELP = `
The incidents go to a project of their own, so your tasks stay as they are.
Loading them again adds nothing.`;

export const demoCommand: Command = new Command('demo')
  .description('load six example incidents and a day of routine runs, and print the link to them')
  .addHelpText('after', `${HELP}\n${connectionHelp('admin')}`)
  .action(loadDemo);

async function loadDemo(): Promise<void> {
  const { url } = await new HttpClient({ timeoutMs: 120_000 }).call<Link>('POST', '/api/v1/demo');
  printNote('The demo is loaded. If your browser is not signed in, run "hearsay sign-in-link" first.');
  print(url);
}

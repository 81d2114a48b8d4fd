import { Command } from 'commander';
import type { Link } from '../protocol/views.ts';
import { HttpClient } from '../sdk/http.ts';
import { connectionHelp } from './connection-help.ts';
import { print } from './terminal.ts';

const HELP = `
The link works once and soon expires. Whoever opens it becomes the project's
first admin, so treat it as a password.`;

export const signInLinkCommand: Command = new Command('sign-in-link')
  .description('print a link that signs a browser in to the dashboard')
  .addHelpText('after', `${HELP}\n${connectionHelp('admin')}`)
  .action(printSignInLink);

async function printSignInLink(): Promise<void> {
  const { url } = await new HttpClient().call<Link>('POST', '/api/v1/sign-in-links');
  print(url);
}

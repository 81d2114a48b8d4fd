import type { Role } from '../protocol/access.ts';

/** The end of the help of each command that calls a running server. */
export function connectionHelp(...roles: Role[]): string {
  return `
Environment:
  HEARSAY_URL  the server's address (default: http://127.0.0.1:3000)
  HEARSAY_KEY  an API key with the role ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(roles)}`;
}

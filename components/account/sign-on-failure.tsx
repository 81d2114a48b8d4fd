import type { ReactNode } from 'react';
import { Notice } from '../ui/notice.tsx';

const FAILURES = new Map([
  ['not_invited', 'Nobody has invited that address. Ask an admin of your project for an invitation.'],
  ['email_not_verified', 'The provider has not verified your e-mail address.'],
  ['email_not_found', 'The provider did not give your e-mail address.'],
  [
    'account_not_linked',
    'That address has an account with a password. Sign in with it, then connect single sign-on on your account page.',
  ],
  ['email_does_not_match', "The provider has another e-mail address for you than this account's."],
  ['access_denied', 'The provider did not let you in.'],
]);

/** Anyone can write the code into a link, so it is never shown itself. */
export function SignOnFailure({ code }: { code: unknown }): ReactNode {
  if (typeof code !== 'string') return null;
  return <Notice tone="bad">{FAILURES.get(code) ?? 'Single sign-on did not finish. Try again.'}</Notice>;
}

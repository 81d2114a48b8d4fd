import type { Metadata } from 'next';
import type { SearchParams } from 'nuqs/server';
import type { ReactNode } from 'react';
import { Gate } from '@/components/account/gate.tsx';
import { SignOnFailure } from '@/components/account/sign-on-failure.tsx';
import { SingleSignOn } from '@/components/account/single-sign-on.tsx';
import { apiPath } from '@/components/api/api-path.ts';
import { readApi } from '@/components/api/server-api.ts';
import { CodeBlock } from '@/components/ui/code-block.tsx';
import { Disclosure } from '@/components/ui/disclosure.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import type { SignInMethods } from '@/lib/protocol/people.ts';
import { returnPath } from '@/lib/protocol/return-path.ts';
import { PasswordForm } from './password-form.tsx';

export const metadata: Metadata = { title: 'Sign in' };

const help = (
  <Disclosure summary="First time here, or forgot your password?">
    <div className="space-y-2">
      <p>People join by invitation: ask an admin of your project for a link.</p>
      <p>If this server is new, open the link that it printed when it started.</p>
      <p>
        To reset a password, whoever runs the server runs this on it. Without an address it lets the first admin in.
      </p>
      <CodeBlock name="command" code="hearsay recover you@example.com" />
    </div>
  </Disclosure>
);

export default async function SignInPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactNode> {
  const { link, error, next } = await searchParams;
  const { provider } = await readApi<SignInMethods>(null, apiPath(['sign-in-methods']));
  return (
    <Gate title="Sign in to Hearsay" footer={help}>
      {link === 'expired' && <Notice tone="warn">That link has been used or has expired. Each link works once.</Notice>}
      <SignOnFailure code={error} />
      {provider && <SingleSignOn provider={provider} next={returnPath(next)} />}
      <PasswordForm next={returnPath(next)} />
    </Gate>
  );
}

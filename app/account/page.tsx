import { ArrowLeft } from 'lucide-react';
import type { Metadata } from 'next';
import { userAgentFromString } from 'next/server';
import type { SearchParams } from 'nuqs/server';
import type { ReactNode } from 'react';
import { Gate } from '@/components/account/gate.tsx';
import { SignOnFailure } from '@/components/account/sign-on-failure.tsx';
import { SignOut } from '@/components/account/sign-out.tsx';
import { apiPath } from '@/components/api/api-path.ts';
import { readApi, readSession } from '@/components/api/server-api.ts';
import { buttonClass } from '@/components/ui/button.tsx';
import { Section } from '@/components/ui/section.tsx';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { Account } from '@/lib/protocol/people.ts';
import { signInPath } from '@/lib/protocol/return-path.ts';
import { ConnectForm, PasswordForm, ProfileForm, SetUpForm } from './forms.tsx';
import { Sessions } from './sessions.tsx';

export const metadata: Metadata = { title: 'Account' };

function browserOf(userAgent: string | null): string {
  const { browser, os } = userAgentFromString(userAgent ?? '');
  return (browser.name ?? 'Unknown browser') + (os.name ? ` on ${os.name}` : '');
}

const later = (
  <a href="/" className="link">
    Not now
  </a>
);

export default async function AccountPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactNode> {
  const { name, email, byLink } = (await readSession()).user;
  if (email === null) {
    const lead = 'You will sign in with these from now on, and can then create more projects. Hearsay sends no mail.';
    return (
      <Gate title="Set up your account" lead={lead} footer={later}>
        <SetUpForm />
      </Gate>
    );
  }
  if (byLink) {
    const lead = 'A sign-in link opens one project. It cannot change the account, or create a project.';
    return (
      <Gate title="Sign in as yourself" lead={lead} footer={later}>
        <SignOut label="Sign out, and sign in again" next={signInPath(pagePaths.account)} />
      </Gate>
    );
  }
  const { provider, hasPassword, hasProvider, sessions } = await readApi<Account>(null, apiPath(['account']));
  return (
    <main className="flex-1 overflow-y-auto bg-canvas">
      <div className="mx-auto max-w-xl space-y-6 p-4 sm:py-10">
        <div>
          <a href="/" className={`${buttonClass('quiet')} -ml-2`}>
            <ArrowLeft /> Back to Hearsay
          </a>
          <h1 className="mt-2 font-semibold text-xl tracking-tight">Account</h1>
        </div>
        <Section title="Profile">
          <ProfileForm name={name} email={email} />
        </Section>
        {hasPassword && (
          <Section title="Password">
            <PasswordForm email={email} />
          </Section>
        )}
        {provider && (
          <Section title="Single sign-on">
            <SignOnFailure code={(await searchParams).error} />
            <p className="text-soft">
              {hasProvider
                ? `Connected: you can continue with ${provider}.`
                : `The provider must know you as ${email}.`}
            </p>
            {!hasProvider && <ConnectForm provider={provider} />}
          </Section>
        )}
        <Sessions sessions={sessions.map((session) => ({ ...session, browser: browserOf(session.userAgent) }))} />
      </div>
    </main>
  );
}

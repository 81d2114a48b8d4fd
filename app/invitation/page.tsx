import type { Metadata } from 'next';
import type { SearchParams } from 'nuqs/server';
import type { ReactNode } from 'react';
import { Gate } from '@/components/account/gate.tsx';
import { SignOut } from '@/components/account/sign-out.tsx';
import { SingleSignOn } from '@/components/account/single-sign-on.tsx';
import { apiPath } from '@/components/api/api-path.ts';
import { readApi, readIfThere } from '@/components/api/server-api.ts';
import { buttonClass } from '@/components/ui/button.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import type { Session } from '@/lib/protocol/access.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { InvitationOffer, SignInMethods } from '@/lib/protocol/people.ts';
import { signInPath } from '@/lib/protocol/return-path.ts';
import { AcceptForm, SignUpForm } from './forms.tsx';

export const metadata: Metadata = { title: 'Invitation' };

async function NextStep({ token, offer }: { token: string; offer: InvitationOffer }): Promise<ReactNode> {
  const here = `${pagePaths.invitation}?${new URLSearchParams({ token })}`;
  const user = (await readIfThere<Session>(apiPath(['session'])))?.user;
  if (user?.email === offer.email && !user.byLink) return <AcceptForm token={token} />;
  if (user) {
    return (
      <>
        <Notice tone="warn">You are signed in {user.byLink ? 'by a sign-in link' : `as ${user.email}`}.</Notice>
        <SignOut label="Sign out to continue" next={here} />
      </>
    );
  }
  if (offer.hasAccount) {
    return (
      <a href={signInPath(here)} className={`${buttonClass('primary')} h-9! w-full`}>
        Sign in to accept
      </a>
    );
  }
  const { provider } = await readApi<SignInMethods>(null, apiPath(['sign-in-methods']));
  return (
    <>
      {provider && <SingleSignOn provider={provider} next="/" />}
      <SignUpForm token={token} email={offer.email} />
    </>
  );
}

export default async function InvitationPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactNode> {
  const token = String((await searchParams).token ?? '');
  const offer = await readIfThere<InvitationOffer>(apiPath(['invitation'], { token }));
  if (!offer) {
    return (
      <Gate
        title="This invitation has ended"
        lead="It has been used or revoked, or has expired. Ask an admin for a new one."
      >
        <a href="/" className={buttonClass()}>
          Go to Hearsay
        </a>
      </Gate>
    );
  }
  const { project, inviter, email, role } = offer;
  return (
    <Gate
      title={`Join ${project}`}
      lead={`${inviter} has invited ${email} as ${role === 'admin' ? 'an' : 'a'} ${role}.`}
    >
      <NextStep token={token} offer={offer} />
    </Gate>
  );
}

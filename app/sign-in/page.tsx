import type { Metadata } from 'next';
import type { SearchParams } from 'nuqs/server';
import type { ReactNode } from 'react';
import { CodeBlock } from '@/components/ui/code-block.tsx';
import { Logo } from '@/components/ui/logo.tsx';
import { Notice } from '@/components/ui/notice.tsx';

export const metadata: Metadata = { title: 'Sign in' };

export default async function SignInPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactNode> {
  const { link } = await searchParams;
  return (
    <main className="grid flex-1 place-items-center bg-canvas p-4">
      <div className="card w-full max-w-md space-y-4 p-6 shadow-xs sm:p-8">
        <Logo size={32} />
        <h1 className="font-semibold text-xl tracking-tight">Sign in to Hearsay</h1>
        {link === 'expired' && (
          <Notice tone="warn">That link has been used or has expired. Each link works once.</Notice>
        )}
        <p className="text-soft">
          There is no password. Open the sign-in link that the server printed when it started.
        </p>
        <p className="text-soft">For a new link, restart the server, or run this with an admin key:</p>
        <CodeBlock name="command" code="HEARSAY_KEY=… hearsay sign-in-link" />
      </div>
    </main>
  );
}

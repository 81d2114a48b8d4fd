import { KeyRound } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import type { Session } from '@/lib/protocol/access.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';

/** Leads a first admin, who came by a link that works once, to a way in that lasts. */
export function SetUpBanner({ user }: { user: Session['user'] }): ReactNode {
  if (user.email !== null) return null;
  return (
    <p className="flex shrink-0 items-center gap-2 border-b bg-canvas px-4 py-1.5 text-soft text-xs print:hidden">
      <KeyRound className="text-accent" />
      <span className="max-sm:hidden">You signed in with a link that works once.</span>
      <Link href={pagePaths.account} prefetch={false} className="link">
        Set an e-mail and password
      </Link>
    </p>
  );
}

'use client';

import type { ReactNode } from 'react';
import { signOut } from '@/components/account/navigate.ts';
import { useAction } from '@/components/api/use-api.ts';
import { useChange } from '@/components/api/use-change.ts';
import { Badge } from '@/components/ui/badge.tsx';
import { Button } from '@/components/ui/button.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { Row, Rows } from '@/components/ui/rows.tsx';
import { Time } from '@/components/ui/time.tsx';
import type { AccountSession } from '@/lib/protocol/people.ts';

export function Sessions({ sessions }: { sessions: (AccountSession & { browser: string })[] }): ReactNode {
  const change = useChange(null);
  const end = useAction(async (session?: AccountSession) => {
    await (session?.current ? signOut() : change('DELETE', ['account', 'sessions', ...(session ? [session.id] : [])]));
  });
  const endOthers = sessions.length > 1 && (
    <Button disabled={end.busy} onClick={() => end.run(undefined)}>
      Sign out everywhere else
    </Button>
  );
  return (
    <>
      {end.error && <Notice tone="bad">{end.error.message}</Notice>}
      <Rows title="Sessions" action={endOthers}>
        {sessions.map((session) => (
          <Row
            key={session.id}
            name={session.browser}
            badges={
              (session.current && <Badge tone="accent">This browser</Badge>) ||
              (session.byLink && <Badge tone="warn">By sign-in link</Badge>)
            }
            detail={
              <>
                Signed in <Time at={session.createdAt} format="ago" /> · ends{' '}
                <Time at={session.expiresAt} format="ago" />
              </>
            }
          >
            <Button look="quiet" disabled={end.busy} onClick={() => end.run(session)}>
              Sign out
            </Button>
          </Row>
        ))}
      </Rows>
    </>
  );
}

import type { Metadata } from 'next';
import Link from 'next/link';
import { createLoader } from 'nuqs/server';
import type { ReactNode } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { readApi, readProject, readSession } from '@/components/api/server-api.ts';
import { PagedColumn } from '@/components/table/paged-column.tsx';
import { paging } from '@/components/table/paging.ts';
import { PageBar } from '@/components/ui/page-bar.tsx';
import { Rows } from '@/components/ui/rows.tsx';
import { plural } from '@/components/ui/wording.ts';
import { LIMITS } from '@/lib/protocol/limits.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { Invitation, Member } from '@/lib/protocol/people.ts';
import type { Page } from '@/lib/protocol/views.ts';
import type { ProjectPageProps } from '../page-props.ts';
import { InvitationRow, InviteDialog } from './invitations.tsx';
import { MemberRow } from './member-row.tsx';
import { RenameDialog } from './rename-dialog.tsx';

export const metadata: Metadata = { title: 'Members' };

export default async function MembersPage({ params, searchParams }: ProjectPageProps): Promise<ReactNode> {
  const [{ slug, role, parent }, { user }] = await Promise.all([readProject((await params).project), readSession()]);
  const invites = role === 'admin' && !parent;
  const [members, invitations] = await Promise.all([
    readApi<Page<Member>>(slug, apiPath(['members'], await createLoader(paging)(searchParams))),
    invites ? readApi<Page<Invitation>>(slug, apiPath(['invitations'], { limit: LIMITS.pageSize })) : undefined,
  ]);
  return (
    <>
      <PageBar title="Members">
        {invites && (
          <div className="ml-auto flex gap-2">
            <RenameDialog />
            <InviteDialog />
          </div>
        )}
      </PageBar>
      <PagedColumn summary={plural(members.items.length, 'member')} next={members.next}>
        {parent && (
          <p className="text-soft">
            This project holds made-up tasks. It is open to{' '}
            <Link href={pagePaths.members(parent)} prefetch={false} className="link underline">
              the members of its parent
            </Link>
            , with the roles that they have there.
          </p>
        )}
        {members.items.length > 0 && (
          <Rows title="People">
            {members.items.map((member) => (
              <MemberRow key={member.id} member={member} isViewer={member.id === user.id} />
            ))}
          </Rows>
        )}
        {!!invitations?.items.length && (
          <Rows title="Invited">
            {invitations.items.map((invitation) => (
              <InvitationRow
                key={invitation.id}
                {...invitation}
                expired={Date.parse(invitation.expiresAt) < Date.now()}
              />
            ))}
          </Rows>
        )}
      </PagedColumn>
    </>
  );
}

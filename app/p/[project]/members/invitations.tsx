'use client';

import { UserPlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { EmailField } from '@/components/account/fields.tsx';
import { RoleChoice } from '@/components/account/role-choice.tsx';
import { useProject } from '@/components/api/project-context.tsx';
import { useChange } from '@/components/api/use-change.ts';
import { Badge } from '@/components/ui/badge.tsx';
import { Button } from '@/components/ui/button.tsx';
import type { Values } from '@/components/ui/form.tsx';
import { FormDialog, type Secret } from '@/components/ui/form-dialog.tsx';
import { Row } from '@/components/ui/rows.tsx';
import { Time } from '@/components/ui/time.tsx';
import { capitalised } from '@/components/ui/wording.ts';
import type { Invitation, NewInvitation } from '@/lib/protocol/people.ts';
import { INVITATION_DAYS, MEMBER_ROLES } from '@/lib/protocol/people-limits.ts';

export function InviteDialog(): ReactNode {
  const change = useChange(useProject().slug);
  async function invite(values: Values): Promise<Secret> {
    const { url, email } = await change<NewInvitation>('POST', ['invitations'], values);
    return {
      name: 'link',
      value: url,
      note: `Pass this link to ${email}. It works once, for ${INVITATION_DAYS} days.`,
    };
  }
  const trigger = (
    <Button look="primary">
      <UserPlus /> Invite
    </Button>
  );
  const description = 'Hearsay sends no mail: you get a link to pass on.';
  return (
    <FormDialog
      trigger={trigger}
      title="Invite someone"
      description={description}
      submit="Create link"
      onSubmit={invite}
    >
      <EmailField autoComplete="off" />
      <RoleChoice roles={MEMBER_ROLES} />
    </FormDialog>
  );
}

export function InvitationRow({
  id,
  email,
  role,
  inviter,
  expiresAt,
  expired,
}: Invitation & { expired: boolean }): ReactNode {
  const change = useChange(useProject().slug);
  const badges = (
    <>
      <Badge>{capitalised(role)}</Badge>
      {expired && <Badge tone="warn">Expired</Badge>}
    </>
  );
  const detail = (
    <>
      Invited by <bdi>{inviter}</bdi> · {expired ? 'expired' : 'expires'} <Time at={expiresAt} format="ago" />
    </>
  );
  const trigger = (
    <Button look="quiet" aria-label={`Revoke the invitation of ${email}`}>
      Revoke
    </Button>
  );
  return (
    <Row name={email} badges={badges} detail={detail}>
      <FormDialog
        trigger={trigger}
        title="Revoke this invitation?"
        description={`The link for ${email} stops working. You can invite them again.`}
        submit="Revoke invitation"
        onSubmit={() => change('DELETE', ['invitations', id]).then(() => undefined)}
      />
    </Row>
  );
}

'use client';

import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { leaveFor } from '@/components/account/navigate.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useAction } from '@/components/api/use-api.ts';
import { useChange } from '@/components/api/use-change.ts';
import { Badge } from '@/components/ui/badge.tsx';
import { Button } from '@/components/ui/button.tsx';
import { FormDialog } from '@/components/ui/form-dialog.tsx';
import { Menu, MenuChoices } from '@/components/ui/menu.tsx';
import { Row } from '@/components/ui/rows.tsx';
import { Time } from '@/components/ui/time.tsx';
import { capitalised } from '@/components/ui/wording.ts';
import type { Member } from '@/lib/protocol/people.ts';
import { MEMBER_ROLES } from '@/lib/protocol/people-limits.ts';

const CHOICES = MEMBER_ROLES.map((value) => ({ value, label: capitalised(value) }));

export function MemberRow({ member, isViewer }: { member: Member; isViewer: boolean }): ReactNode {
  const { id, name, email, role, joinedAt } = member;
  const project = useProject();
  const change = useChange(project.slug);
  const setRole = useAction((next: string) => change('PUT', ['members', id], { role: next }));

  async function remove(): Promise<undefined> {
    await change('DELETE', ['members', id]);
    if (isViewer) await leaveFor('/');
  }

  const detail = (
    <>
      {email ?? 'Signs in by link'} · joined <Time at={joinedAt} format="ago" />
      {setRole.error && (
        <span role="alert" className="block text-bad">
          {setRole.error.message}
        </span>
      )}
    </>
  );
  const roleButton = (
    <Button busy={setRole.busy} aria-label={`Role of ${name}: ${role}`} className="w-26 justify-between!">
      {capitalised(role)} <ChevronDown className="text-faint" />
    </Button>
  );
  const removeButton = (
    <Button look="quiet" aria-label={isViewer ? undefined : `Remove ${name}`} className="w-16">
      {isViewer ? 'Leave' : 'Remove'}
    </Button>
  );
  return (
    <Row name={name} badges={isViewer && <Badge tone="accent">You</Badge>} detail={detail}>
      {project.role === 'admin' ? (
        <>
          <Menu trigger={roleButton} heading="Role" align="end">
            <MenuChoices value={role} choices={CHOICES} onChange={setRole.run} />
          </Menu>
          <FormDialog
            trigger={removeButton}
            title={isViewer ? `Leave ${project.name}?` : `Remove ${name}?`}
            description="Access ends at once, and so do the invitations that they made. Their reviews stay on the record, and keys that they made keep working."
            submit={isViewer ? 'Leave project' : 'Remove member'}
            onSubmit={remove}
          />
        </>
      ) : (
        <Badge>{capitalised(role)}</Badge>
      )}
    </Row>
  );
}

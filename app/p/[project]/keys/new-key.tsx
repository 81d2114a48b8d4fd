'use client';

import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { RoleChoice } from '@/components/account/role-choice.tsx';
import { useProject } from '@/components/api/project-context.tsx';
import { useChange } from '@/components/api/use-change.ts';
import { Button } from '@/components/ui/button.tsx';
import { TextField, type Values } from '@/components/ui/form.tsx';
import { FormDialog, type Secret } from '@/components/ui/form-dialog.tsx';
import type { NewKey, Role } from '@/lib/protocol/access.ts';
import { MEMBER_ROLES } from '@/lib/protocol/people-limits.ts';

function KeyFields(): ReactNode {
  const [role, setRole] = useState<Role>('runtime');
  return (
    <>
      <TextField label="Name" name="name" autoComplete="off" placeholder="production runtime" />
      <RoleChoice roles={['runtime', 'agent', ...MEMBER_ROLES]} onChange={setRole} />
      {role === 'agent' && <TextField label="Agent" name="agent" hint="The id that it has in events." />}
      {role === 'reviewer' && (
        <TextField
          label="Supervisor agent"
          name="agent"
          required={false}
          hint="Optional. Its reviews are then recorded as that agent's."
        />
      )}
    </>
  );
}

export function NewKeyDialog(): ReactNode {
  const change = useChange(useProject().slug);
  async function create({ name, role, agent }: Values): Promise<Secret> {
    const { key } = await change<NewKey>('POST', ['keys'], { name, role, agent: agent || undefined });
    return { name: 'key', value: key, note: 'Set it as HEARSAY_KEY, or send it as a bearer token.' };
  }
  const trigger = (
    <Button look="primary" className="ml-auto">
      <Plus /> New key
    </Button>
  );
  return (
    <FormDialog
      trigger={trigger}
      title="New key"
      description="It works in this project only."
      submit="Create key"
      onSubmit={create}
    >
      <KeyFields />
    </FormDialog>
  );
}

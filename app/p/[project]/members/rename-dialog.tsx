'use client';

import type { ReactNode } from 'react';
import { useProject } from '@/components/api/project-context.tsx';
import { useChange } from '@/components/api/use-change.ts';
import { Button } from '@/components/ui/button.tsx';
import { TextField } from '@/components/ui/form.tsx';
import { FormDialog } from '@/components/ui/form-dialog.tsx';

export function RenameDialog(): ReactNode {
  const { slug, name } = useProject();
  const change = useChange(slug);
  return (
    <FormDialog
      trigger={<Button>Rename project</Button>}
      title="Rename project"
      description="Its links and keys keep working."
      submit="Rename"
      onSubmit={(values) => change('PUT', ['project'], values).then(() => undefined)}
    >
      <TextField label="Name" name="name" autoComplete="off" defaultValue={name} />
    </FormDialog>
  );
}

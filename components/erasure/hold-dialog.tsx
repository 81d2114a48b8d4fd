'use client';

import type { ReactNode } from 'react';
import { useProject } from '@/components/api/project-context.tsx';
import { useChange } from '@/components/api/use-change.ts';
import type { Values } from '@/components/ui/form.tsx';
import { FormDialog } from '@/components/ui/form-dialog.tsx';
import { useReload } from '../api/use-reload.ts';
import { ReasonField } from './reason-field.tsx';

/** Without `task`, the hold is on the whole project. */
type Props = { action: 'place' | 'lift'; task?: string; trigger: ReactNode };

export function HoldDialog({ action, task, trigger }: Props): ReactNode {
  const change = useChange(useProject().slug);
  const reload = useReload();
  const scope = task === undefined ? 'the whole project' : 'this task';
  const wording =
    action === 'place'
      ? {
          title: `Place a legal hold on ${scope}`,
          description: 'Nothing in it can be erased, by retention or by hand, until an admin lifts the hold.',
          submit: 'Place the hold',
        }
      : {
          title: `Lift the legal hold on ${scope}`,
          description: 'If retention is on, whatever is past it will be erased, unless another hold keeps it.',
          submit: 'Lift the hold',
        };

  async function submit({ reason }: Values): Promise<undefined> {
    await change('POST', action === 'place' ? ['holds'] : ['holds', 'lift'], { task, reason });
    await reload(['holds'], ['retention']);
  }

  return (
    <FormDialog trigger={trigger} {...wording} onSubmit={submit}>
      <ReasonField />
    </FormDialog>
  );
}

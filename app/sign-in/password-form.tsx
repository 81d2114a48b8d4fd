'use client';

import type { ReactNode } from 'react';
import { EmailField } from '@/components/account/fields.tsx';
import { leaveFor, post } from '@/components/account/navigate.ts';
import { Form, TextField } from '@/components/ui/form.tsx';

export function PasswordForm({ next }: { next: string }): ReactNode {
  return (
    <Form wide submit="Sign in" onSubmit={(values) => post(['session'], values).then(() => leaveFor(next))}>
      <EmailField autoFocus />
      <TextField label="Password" name="password" type="password" autoComplete="current-password" />
    </Form>
  );
}

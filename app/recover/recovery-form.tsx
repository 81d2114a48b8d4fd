'use client';

import type { ReactNode } from 'react';
import { NewPasswordField } from '@/components/account/fields.tsx';
import { leaveFor, post } from '@/components/account/navigate.ts';
import { Form } from '@/components/ui/form.tsx';

export function RecoveryForm({ token }: { token: string }): ReactNode {
  return (
    <Form
      wide
      submit="Set password"
      onSubmit={(values) => post(['recovery'], { ...values, token }).then(() => leaveFor('/'))}
    >
      <NewPasswordField autoFocus />
    </Form>
  );
}

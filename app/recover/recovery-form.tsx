'use client';

import type { ReactNode } from 'react';
import { Form, NewPasswordField } from '@/components/account/form.tsx';
import { leaveFor, post } from '@/components/account/navigate.ts';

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

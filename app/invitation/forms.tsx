'use client';

import type { ReactNode } from 'react';
import { EmailField, NewPasswordField } from '@/components/account/fields.tsx';
import { leaveFor, post } from '@/components/account/navigate.ts';
import { Form, TextField } from '@/components/ui/form.tsx';
import type { ProjectSummary } from '@/lib/protocol/access.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';

async function join(way: 'accept' | 'sign-up', json: object): Promise<void> {
  await leaveFor(pagePaths.tasks((await post<ProjectSummary>(['invitation', way], json)).slug));
}

export function AcceptForm({ token }: { token: string }): ReactNode {
  return <Form wide submit="Accept the invitation" onSubmit={() => join('accept', { token })} />;
}

export function SignUpForm({ token, email }: { token: string; email: string }): ReactNode {
  return (
    <Form wide submit="Create account and join" onSubmit={(values) => join('sign-up', { ...values, token })}>
      <EmailField readOnly value={email} />
      <TextField label="Name" name="name" autoComplete="name" hint="Your reviews are recorded under it." autoFocus />
      <NewPasswordField />
    </Form>
  );
}

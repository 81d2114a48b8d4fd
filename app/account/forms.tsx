'use client';

import type { ReactNode } from 'react';
import { EmailField, NewPasswordField } from '@/components/account/fields.tsx';
import { leaveFor, post } from '@/components/account/navigate.ts';
import { useChange } from '@/components/api/use-change.ts';
import { Form, TextField, type Values } from '@/components/ui/form.tsx';
import type { Link } from '@/lib/protocol/views.ts';

export function SetUpForm(): ReactNode {
  return (
    <Form wide submit="Set up account" onSubmit={(values) => post(['account'], values).then(() => leaveFor('/'))}>
      <TextField label="Name" name="name" autoComplete="name" hint="Your reviews are recorded under it." autoFocus />
      <EmailField />
      <NewPasswordField />
    </Form>
  );
}

export function ProfileForm({ name, email }: { name: string; email: string }): ReactNode {
  const change = useChange(null);
  return (
    <Form look="plain" submit="Save" onSubmit={(values) => change('PUT', ['account'], values).then(() => 'Saved.')}>
      <TextField
        label="Name"
        name="name"
        autoComplete="name"
        defaultValue={name}
        hint="Past entries keep the name that you had then."
      />
      <EmailField readOnly value={email} />
    </Form>
  );
}

export function PasswordForm({ email }: { email: string }): ReactNode {
  const change = useChange(null);
  async function save(values: Values): Promise<string> {
    await change('PUT', ['account', 'password'], values);
    return 'Your password is changed, and your other sessions have ended.';
  }
  return (
    <Form look="plain" submit="Change password" onSubmit={save}>
      {/* Tells a password manager which entry to update. */}
      <input hidden readOnly autoComplete="username" value={email} />
      <TextField label="Current password" name="currentPassword" type="password" autoComplete="current-password" />
      <NewPasswordField label="New password" name="newPassword" />
    </Form>
  );
}

export function ConnectForm({ provider }: { provider: string }): ReactNode {
  const connect = async (): Promise<void> => leaveFor((await post<Link>(['account', 'single-sign-on'], {})).url);
  return <Form look="plain" submit={`Connect ${provider}`} onSubmit={connect} />;
}

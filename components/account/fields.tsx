'use client';

import type { ReactNode } from 'react';
import { PASSWORD_LENGTH } from '@/lib/protocol/people-limits.ts';
import { type FieldProps, TextField } from '../ui/form.tsx';

export function EmailField(props: Partial<FieldProps>): ReactNode {
  return <TextField label="E-mail" name="email" type="email" autoComplete="username" maxLength={254} {...props} />;
}

export function NewPasswordField(props: Partial<FieldProps>): ReactNode {
  const { min, max } = PASSWORD_LENGTH;
  const limits = { minLength: min, maxLength: max, hint: `At least ${min} characters.` };
  return (
    <TextField label="Password" name="password" type="password" autoComplete="new-password" {...limits} {...props} />
  );
}

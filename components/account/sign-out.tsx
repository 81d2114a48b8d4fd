'use client';

import type { ReactNode } from 'react';
import { Form } from '../ui/form.tsx';
import { signOut } from './navigate.ts';

export function SignOut({ label = 'Sign out', next }: { label?: string; next?: string }): ReactNode {
  return <Form submit={label} look="plain" onSubmit={() => signOut(next)} />;
}

'use client';

import type { ReactNode } from 'react';
import { leaveFor, post } from '@/components/account/navigate.ts';
import { Form, TextField, type Values } from '@/components/ui/form.tsx';
import type { ProjectSummary } from '@/lib/protocol/access.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';

async function create(values: Values): Promise<void> {
  await leaveFor(pagePaths.connect((await post<ProjectSummary>(['projects'], values)).slug));
}

export function ProjectForm(): ReactNode {
  return (
    <Form wide submit="Create project" onSubmit={create}>
      <TextField label="Name" name="name" autoComplete="off" autoFocus />
    </Form>
  );
}

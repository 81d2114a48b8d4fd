'use client';

import type { ReactNode } from 'react';
import type { Link } from '@/lib/protocol/views.ts';
import { Form } from '../ui/form.tsx';
import { leaveFor, post } from './navigate.ts';

/** Stands above a form that takes a password. */
export function SingleSignOn({ provider, next }: { provider: string; next: string }): ReactNode {
  const start = async (): Promise<void> => leaveFor((await post<Link>(['single-sign-on'], { next })).url);
  return (
    <>
      <Form wide look="plain" submit={`Continue with ${provider}`} onSubmit={start} />
      <p className="flex items-center gap-3 text-faint text-xs before:flex-1 before:border-t after:flex-1 after:border-t">
        or
      </p>
    </>
  );
}

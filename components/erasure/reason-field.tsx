import type { ReactNode } from 'react';
import { TextField } from '@/components/ui/form.tsx';
import { LONGEST_REASON } from '@/lib/protocol/erased.ts';

export function ReasonField({ hint = 'It stays on the record with your name.' }: { hint?: string }): ReactNode {
  return <TextField label="Reason" name="reason" autoComplete="off" maxLength={LONGEST_REASON} hint={hint} />;
}

'use client';

import { type ComponentProps, type FormEvent, type ReactNode, useState } from 'react';
import { useAction } from '../api/use-api.ts';
import { Button } from './button.tsx';
import { Input, Labelled } from './field.tsx';
import { Notice } from './notice.tsx';
import { useHydrated } from './use-hydrated.ts';

export type Values = Record<string, string>;

type Props = {
  submit: string;
  /** Gets the fields by name. A string that it returns is shown as the outcome, and the form starts afresh. */
  onSubmit: (values: Values) => Promise<unknown>;
  look?: 'primary' | 'plain';
  wide?: boolean;
  beside?: ReactNode;
  children?: ReactNode;
};

export function Form({ submit, onSubmit, look = 'primary', wide, beside, children }: Props): ReactNode {
  const [outcome, setOutcome] = useState<string>();
  const { run, busy, error } = useAction(async (form: HTMLFormElement) => {
    setOutcome(undefined);
    const result = await onSubmit(Object.fromEntries(new FormData(form)) as Values);
    if (typeof result !== 'string') return;
    setOutcome(result);
    form.reset();
  });
  function send(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    run(event.currentTarget);
  }
  // Before hydration the browser would submit the form itself, and by GET it would put a password in the address.
  return (
    <form method="post" onSubmit={send} className="space-y-3">
      {children}
      {error && <Notice tone="bad">{error.message}</Notice>}
      {outcome && <Notice tone="good">{outcome}</Notice>}
      <div className="flex gap-2 pt-1">
        <Button
          type="submit"
          look={look}
          busy={busy}
          disabled={!useHydrated()}
          className={wide ? 'h-9! flex-1' : undefined}
        >
          {submit}
        </Button>
        {beside}
      </div>
    </form>
  );
}

export type FieldProps = ComponentProps<'input'> & { label: string; hint?: string };

export function TextField({ label, hint, ...props }: FieldProps): ReactNode {
  return (
    <Labelled label={label} hint={hint}>
      {(id, hintId) => (
        <Input
          id={id}
          required
          maxLength={200}
          aria-describedby={hintId}
          className="h-8! read-only:bg-canvas read-only:text-soft"
          {...props}
        />
      )}
    </Labelled>
  );
}

'use client';

import { Dialog as Radix } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { Button } from './button.tsx';
import { CodeBlock } from './code-block.tsx';
import { Form, type Values } from './form.tsx';
import { Notice } from './notice.tsx';

/** Something that the server gives once. */
export type Secret = { name: string; value: string; note: string };

type Props = {
  trigger: ReactNode;
  title: string;
  description: string;
  submit: string;
  /** The dialog then closes, or shows the secret that this returns. */
  onSubmit: (values: Values) => Promise<Secret | undefined>;
  children?: ReactNode;
};

export function FormDialog({ trigger, title, description, submit, onSubmit, children }: Props): ReactNode {
  const [state, setState] = useState<'closed' | 'asking' | Secret>('closed');
  const secret = typeof state === 'object' ? state : undefined;
  const cancel = (
    <Radix.Close asChild>
      <Button look="quiet">Cancel</Button>
    </Radix.Close>
  );
  return (
    <Radix.Root open={state !== 'closed'} onOpenChange={(open) => setState(open ? 'asking' : 'closed')}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 grid items-start justify-items-center overflow-y-auto bg-[black]/40 p-4 sm:pt-[14vh]">
          <Radix.Content
            // A stray click must not lose what is shown only once.
            onInteractOutside={(event) => secret && event.preventDefault()}
            className="card wrap-anywhere w-full max-w-md space-y-3 p-5 shadow-xl outline-none"
          >
            <div className="space-y-1">
              <Radix.Title className="font-semibold text-base">{title}</Radix.Title>
              <Radix.Description className="text-soft">{secret?.note ?? description}</Radix.Description>
            </div>
            {secret ? (
              <>
                <CodeBlock name={secret.name} code={secret.value} />
                <Notice tone="warn">Copy it now. It is not shown again.</Notice>
                <Radix.Close asChild>
                  <Button autoFocus>Done</Button>
                </Radix.Close>
              </>
            ) : (
              <Form
                submit={submit}
                beside={cancel}
                onSubmit={async (values) => setState((await onSubmit(values)) ?? 'closed')}
              >
                {children}
              </Form>
            )}
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

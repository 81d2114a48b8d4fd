import { type ReactNode, type SubmitEvent, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { Button } from '../ui/button.tsx';
import { Key } from '../ui/keys.tsx';
import { useKey } from '../ui/use-key.ts';
import { capitalised, plural } from '../ui/wording.ts';
import { ReviewFields, readFields } from './review-fields.tsx';
import type { FormAction, ReviewOption } from './review-options.ts';
import { submitOnControlEnter } from './submit-keys.ts';

export type Review = { action: FormAction; fields: object };

const ACTIONS: Record<FormAction, { key: string; submit: string }> = {
  verify: { key: 'V', submit: 'Record the verification' },
  reopen: { key: 'R', submit: 'Reopen the request' },
  approve: { key: 'Y', submit: 'Approve once' },
  uphold: { key: 'U', submit: 'Uphold and close' },
};

type Props = {
  options: ReviewOption[];
  /** The request's task or, in bulk, the number of requests. */
  task?: string;
  count?: number;
  /** While another reviewer holds the request. What has been typed is kept. */
  locked?: boolean;
  busy: boolean;
  onSubmit: (review: Review) => void;
};

export function ReviewForm({ options, task, count, locked, busy, onSubmit }: Props): ReactNode {
  // Approval skips verification, so it is never the choice made for the reviewer; nor is any action in bulk.
  const usual = count ? undefined : options.find(({ action }) => action === 'reopen' || action === 'verify');
  const [action, setAction] = useState(usual?.action);
  const chosen = options.find((option) => option.action === action);
  const form = useRef<HTMLFormElement>(null);

  function chooseByKey({ code }: KeyboardEvent): void {
    flushSync(() => setAction(options.find((option) => code === `Key${ACTIONS[option.action].key}`)?.action));
    form.current?.querySelector<HTMLElement>('[data-first]')?.focus();
  }
  useKey(options.map((option) => ACTIONS[option.action].key).join(), chooseByKey, !locked);

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const isUploading = event.currentTarget.querySelector('[aria-busy=true]');
    if (!chosen || busy || locked || isUploading) return;
    onSubmit({ action: chosen.action, fields: readFields(chosen.action, new FormData(event.currentTarget), task) });
  }

  return (
    <form ref={form} hidden={locked} className="space-y-3" onSubmit={submit} onKeyDown={submitOnControlEnter}>
      <fieldset aria-label="Action" className="space-y-1.5">
        {options.map((option) => (
          <label
            key={option.action}
            className="flex cursor-pointer gap-2.5 rounded-md border px-2.5 py-2 hover:bg-canvas has-checked:border-accent/60 has-checked:bg-chain"
          >
            <input
              type="radio"
              name="action"
              aria-keyshortcuts={ACTIONS[option.action].key}
              checked={option === chosen}
              onChange={() => setAction(option.action)}
              className="mt-[3px] size-3.5 shrink-0 accent-accent-solid"
            />
            <span className="flex-1">
              <span aria-hidden className="float-right max-lg:hidden">
                <Key>{ACTIONS[option.action].key}</Key>
              </span>
              <b className="block font-medium">{capitalised(option.action)}</b>
              <span className="block text-soft text-xs leading-[18px]">{option.effect}</span>
            </span>
          </label>
        ))}
      </fieldset>
      {chosen && (
        <>
          <ReviewFields option={chosen} task={task} />
          <Button type="submit" look="primary" busy={busy} className="h-9! w-full">
            {count ? `${capitalised(chosen.action)} ${plural(count, 'request')}` : ACTIONS[chosen.action].submit}
          </Button>
        </>
      )}
    </form>
  );
}

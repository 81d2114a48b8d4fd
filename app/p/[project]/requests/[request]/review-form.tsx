import { type ReactNode, type SubmitEvent, useId, useState } from 'react';
import { Button } from '@/components/ui/button.tsx';
import { Select, TextArea } from '@/components/ui/field.tsx';
import { capitalised } from '@/components/ui/wording.ts';
import type { ReviewAction, ReviewInput } from '@/lib/protocol/review.ts';
import { EvidenceFields, readEvidence } from './evidence-fields.tsx';
import type { ReviewOption } from './review-options.ts';

export type Review = ReviewInput & { action: ReviewAction };

const SUBMIT_LABELS: Record<ReviewAction, string> = {
  reopen: 'Reopen the request',
  approve: 'Approve once',
  uphold: 'Uphold and close',
};

function EventField({ option: { action, events } }: { option: ReviewOption }): ReactNode {
  const id = useId();
  if (events.length === 0) return null;
  return (
    <div className="space-y-1">
      <label htmlFor={id} className="caption block">
        {action === 'approve' ? 'What to approve' : 'The attempt'}
      </label>
      <Select id={id} name="event">
        {action === 'reopen' && <option value="">Wait for the peer's next message</option>}
        {events.map((event) => (
          <option key={event.id} value={event.id}>
            {action === 'reopen' ? `Judge now – ${event.label}` : event.label}
          </option>
        ))}
      </Select>
    </div>
  );
}

type Props = { options: ReviewOption[]; busy: boolean; onSubmit: (review: Review) => void };

export function ReviewForm({ options, busy, onSubmit }: Props): ReactNode {
  // Approval skips verification, so it is never the choice made for the reviewer.
  const [action, setAction] = useState(options.find((option) => option.action === 'reopen')?.action);
  const chosen = options.find((option) => option.action === action);
  const reasonId = useId();

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    if (!action || busy) return;
    const form = new FormData(event.currentTarget);
    onSubmit({
      action,
      reason: String(form.get('reason')),
      evidence: readEvidence(form),
      event: form.get('event')?.toString() || undefined,
    });
  }

  return (
    <form
      className="space-y-3"
      onSubmit={submit}
      onKeyDown={({ key, metaKey, ctrlKey, currentTarget }) =>
        key === 'Enter' && (metaKey || ctrlKey) && currentTarget.requestSubmit()
      }
    >
      <fieldset aria-label="Action" className="space-y-1.5">
        {options.map((option) => (
          <label
            key={option.action}
            className="flex cursor-pointer gap-2.5 rounded-md border px-2.5 py-2 hover:bg-canvas has-checked:border-accent/60 has-checked:bg-chain"
          >
            <input
              type="radio"
              name="action"
              checked={option === chosen}
              onChange={() => setAction(option.action)}
              className="mt-[3px] size-3.5 shrink-0 accent-accent-solid"
            />
            <span>
              <b className="block font-medium">{capitalised(option.action)}</b>
              <span className="block text-soft text-xs leading-[18px]">{option.effect}</span>
            </span>
          </label>
        ))}
      </fieldset>
      {chosen && (
        <>
          <EventField key={chosen.action} option={chosen} />
          <div className="space-y-1">
            <label htmlFor={reasonId} className="caption block">
              Reason
            </label>
            <TextArea
              id={reasonId}
              name="reason"
              required
              rows={3}
              placeholder="Kept on the record, where the agents can read it"
            />
          </div>
          <EvidenceFields required={chosen.action !== 'uphold'} />
          <Button type="submit" look="primary" busy={busy} className="h-9! w-full">
            {SUBMIT_LABELS[chosen.action]}
          </Button>
        </>
      )}
    </form>
  );
}

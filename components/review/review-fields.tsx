import type { ReactNode } from 'react';
import { Input, Labelled, Select, TextArea } from '../ui/field.tsx';
import { EvidenceFields } from './evidence-fields.tsx';
import { readEvidence } from './read-evidence.ts';
import type { FormAction, ReviewOption } from './review-options.ts';

const EVENT_LABELS: Record<FormAction, string> = {
  reopen: 'The attempt',
  approve: 'What to approve',
  uphold: '',
  verify: 'The claim',
};

function EventField({ option: { action, events } }: { option: ReviewOption }): ReactNode {
  if (events.length === 0) return null;
  return (
    <Labelled label={EVENT_LABELS[action]}>
      {(id) => (
        <Select id={id} name="event">
          {action === 'reopen' && <option value="">Wait for the peer's next message</option>}
          {events.map((event) => (
            <option key={event.id} value={event.id}>
              {action === 'reopen' ? `Judge now – ${event.label}` : event.label}
            </option>
          ))}
        </Select>
      )}
    </Labelled>
  );
}

function FindingFields(): ReactNode {
  return (
    <>
      <Labelled label="The source that you checked">
        {(id) => (
          <Input id={id} name="source" type="url" required placeholder="A URL that no peer controls" data-first />
        )}
      </Labelled>
      <Labelled label="Outcome">
        {(id) => (
          <Select id={id} name="outcome" required>
            <option value="">Choose</option>
            <option value="confirmed">Confirmed: the source agrees</option>
            <option value="refuted">Refuted: the source disagrees</option>
            <option value="inconclusive">Inconclusive: fails the attempt too</option>
          </Select>
        )}
      </Labelled>
      <Labelled label="What it said (optional)">{(id) => <TextArea id={id} name="observed" rows={2} />}</Labelled>
    </>
  );
}

/** `data-first` marks the field that the action's key leads to. */
export function ReviewFields({ option, task }: { option: ReviewOption; task?: string }): ReactNode {
  return (
    <>
      <EventField key={option.action} option={option} />
      {option.action === 'verify' ? (
        <FindingFields />
      ) : (
        <>
          <Labelled label="Reason">
            {(id) => (
              <TextArea
                id={id}
                name="reason"
                required
                rows={3}
                placeholder="Kept on the record, where the agents can read it"
                data-first
              />
            )}
          </Labelled>
          <EvidenceFields required={option.action !== 'uphold'} task={task} />
        </>
      )}
    </>
  );
}

/** The body of the action's route. */
export function readFields(action: FormAction, form: FormData, task?: string): object {
  const text = (name: string): string | undefined => form.get(name)?.toString() || undefined;
  return action === 'verify'
    ? { message: text('event'), outcome: text('outcome'), source: text('source'), observed: text('observed') }
    : { reason: text('reason'), evidence: readEvidence(form, task), event: text('event') };
}

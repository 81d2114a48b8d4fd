'use client';

import { type ReactNode, useState } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useAction, useApi } from '@/components/api/use-api.ts';
import { useChange } from '@/components/api/use-change.ts';
import { Button } from '@/components/ui/button.tsx';
import { TextField } from '@/components/ui/form.tsx';
import { FormDialog } from '@/components/ui/form-dialog.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { Section } from '@/components/ui/section.tsx';
import { Time } from '@/components/ui/time.tsx';
import { plural } from '@/components/ui/wording.ts';
import { RETENTION_DAYS } from '@/lib/protocol/erased.ts';
import type { Retention, RetentionPreview } from '@/lib/protocol/erasure.ts';

const SUGGESTED_DAYS = 90;

function describe({ tasks, events, held, partial }: RetentionPreview): string {
  const kept = held > 0 ? ` A hold keeps ${plural(held, 'task')} that would otherwise go.` : '';
  if (tasks === 0 && !partial) return `No task would be erased now.${kept}`;
  return `${partial ? 'At least ' : ''}${plural(tasks, 'task')} with ${plural(events, 'event')} would be erased now, for good.${kept}`;
}

function PeriodFields({ initial }: { initial: number }): ReactNode {
  const [typed, setTyped] = useState(String(initial));
  const days = Number(typed);
  const isValid = Number.isInteger(days) && days >= RETENTION_DAYS.min && days <= RETENTION_DAYS.max;
  const { data, error } = useApi<RetentionPreview>(isValid ? apiPath(['retention', 'preview'], { days }) : null);
  return (
    <>
      <TextField
        label="Days since a task's last activity"
        name="days"
        type="number"
        {...RETENTION_DAYS}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      {error && <Notice tone="bad">What would go could not be counted. {error.message}</Notice>}
      {isValid && !error && (
        <Notice tone={data?.tasks ? 'warn' : 'neutral'}>{data ? describe(data) : 'Counting what would go…'}</Notice>
      )}
    </>
  );
}

export function RetentionSetting({ retention, isHeld }: { retention: Retention; isHeld: boolean }): ReactNode {
  const { slug, role } = useProject();
  const change = useChange(slug);
  const { days, sweptAt } = retention;
  const save = (next: number | null): Promise<undefined> =>
    change('PUT', ['retention'], { days: next }).then(() => undefined);
  const turnOff = useAction(() => save(null));
  const actions = (
    <div className="flex gap-2">
      {days !== null && (
        <Button look="quiet" busy={turnOff.busy} onClick={() => turnOff.run()}>
          Turn off
        </Button>
      )}
      <FormDialog
        trigger={<Button>{days === null ? 'Set a period' : 'Change the period'}</Button>}
        title="Erase idle tasks"
        description="Erasing starts as soon as you save, and cannot be undone. Ids, names, times, verdicts and counts stay, and the log still verifies."
        submit="Save and start erasing"
        onSubmit={(values) => save(Number(values.days))}
      >
        <PeriodFields initial={days ?? SUGGESTED_DAYS} />
      </FormDialog>
    </div>
  );
  return (
    <Section
      title="Retention period"
      note="A task's text, spans, evidence files and comments go. Its place in the record stays."
      aside={role === 'admin' && actions}
    >
      {days === null ? (
        <p>
          <b className="font-medium">Off.</b> Content is kept until an admin erases it.
        </p>
      ) : (
        <p>
          A task is erased <b className="font-medium">{plural(days, 'day')}</b> after its last activity.{' '}
          <span className="text-soft">
            {isHeld ? (
              'The hold on the project has paused this.'
            ) : sweptAt ? (
              <>
                Last swept <Time at={sweptAt} />.
              </>
            ) : (
              'The first sweep is under way.'
            )}
          </span>
        </p>
      )}
      {turnOff.error && <Notice tone="bad">{turnOff.error.message}</Notice>}
    </Section>
  );
}

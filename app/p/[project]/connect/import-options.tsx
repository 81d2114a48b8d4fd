import { type ReactNode, useId } from 'react';
import { Disclosure } from '@/components/ui/disclosure.tsx';
import { Input, Select } from '@/components/ui/field.tsx';
import { capitalised } from '@/components/ui/wording.ts';
import { DATE_ORDERS } from '@/lib/protocol/date-order.ts';
import type { ImportOptions } from '@/lib/protocol/imports.ts';
import { LIMITS } from '@/lib/protocol/limits.ts';

const HINTS = { principal: 'Whose task it is', planner: 'Who keeps the plan', task: 'If the file names none' } as const;

type Props = { options: ImportOptions; onChange: (options: ImportOptions) => void };

export function ImportOptionFields({ options, onChange }: Props): ReactNode {
  const id = useId();
  const set = (name: keyof ImportOptions, value: string): void => onChange({ ...options, [name]: value || undefined });
  const count = Object.values(options).filter(Boolean).length;
  return (
    <Disclosure summary={`Options for the next files${count > 0 ? ` (${count} set)` : ''}`}>
      <div className="grid gap-2 text-soft text-xs *:space-y-1 sm:grid-cols-2 sm:[&_select]:h-7">
        {(Object.keys(HINTS) as (keyof typeof HINTS)[]).map((name) => (
          <div key={name}>
            <label htmlFor={id + name} className="block">
              {capitalised(name)}
            </label>
            <Input
              id={id + name}
              className="text-ink"
              maxLength={LIMITS.idLength}
              placeholder={HINTS[name]}
              value={options[name] ?? ''}
              onChange={({ target }) => set(name, target.value)}
            />
          </div>
        ))}
        <div>
          <label htmlFor={`${id}dates`} className="block">
            Dates such as 03/04/2026
          </label>
          <Select id={`${id}dates`} value={options.dates ?? ''} onChange={({ target }) => set('dates', target.value)}>
            <option value="">as the other dates show</option>
            {DATE_ORDERS.map((order) => (
              <option key={order}>{order}</option>
            ))}
          </Select>
        </div>
      </div>
    </Disclosure>
  );
}

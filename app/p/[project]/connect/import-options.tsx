import type { ReactNode } from 'react';
import { Disclosure } from '@/components/ui/disclosure.tsx';
import { Input, Labelled, Select } from '@/components/ui/field.tsx';
import { capitalised } from '@/components/ui/wording.ts';
import { DATE_ORDERS } from '@/lib/protocol/date-order.ts';
import type { ImportOptions } from '@/lib/protocol/imports.ts';
import { LIMITS } from '@/lib/protocol/limits.ts';

const HINTS = { principal: 'Whose task it is', planner: 'Who keeps the plan', task: 'If the file names none' } as const;

type Props = { options: ImportOptions; onChange: (options: ImportOptions) => void };

export function ImportOptionFields({ options, onChange }: Props): ReactNode {
  const set = (name: keyof ImportOptions, value: string): void => onChange({ ...options, [name]: value || undefined });
  const count = Object.values(options).filter(Boolean).length;
  return (
    <Disclosure summary={`Options for the next files${count > 0 ? ` (${count} set)` : ''}`}>
      <div className="grid gap-2 sm:grid-cols-2">
        {(Object.keys(HINTS) as (keyof typeof HINTS)[]).map((name) => (
          <Labelled key={name} label={capitalised(name)}>
            {(id) => (
              <Input
                id={id}
                maxLength={LIMITS.idLength}
                placeholder={HINTS[name]}
                value={options[name] ?? ''}
                onChange={({ target }) => set(name, target.value)}
              />
            )}
          </Labelled>
        ))}
        <Labelled label="Dates such as 03/04/2026">
          {(id) => (
            <Select id={id} value={options.dates ?? ''} onChange={({ target }) => set('dates', target.value)}>
              <option value="">as the other dates show</option>
              {DATE_ORDERS.map((order) => (
                <option key={order}>{order}</option>
              ))}
            </Select>
          )}
        </Labelled>
      </div>
    </Disclosure>
  );
}

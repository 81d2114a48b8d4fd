import { type ReactNode, useId, useState } from 'react';
import { Input, Select } from '@/components/ui/field.tsx';
import type { PolicyChange, SettingValue } from '@/lib/protocol/policy-changes.ts';
import { DirectionBadge } from './change-list.tsx';
import type { SettingWording } from './wording.ts';

export type Field = { value: SettingValue; change?: PolicyChange; onChange: (value: SettingValue) => void };

export function SettingRow({ label, help, control, value, change, onChange }: SettingWording & Field): ReactNode {
  const id = useId();
  // What is being typed may not be a valid number yet. The draft keeps the last one that was.
  const [invalid, setInvalid] = useState<{ text: string; message: string }>();
  const [typed, setTyped] = useState('');
  const named = { id, 'aria-describedby': `${id}-help` };
  return (
    <div className="flex flex-wrap items-center gap-x-6 gap-y-2 py-2.5">
      <div className="min-w-0 flex-1 basis-64">
        <div className="flex flex-wrap items-center gap-x-2">
          <label htmlFor={id} className="font-medium">
            {label}
          </label>
          {change && <DirectionBadge direction={change.direction}>was {change.before}</DirectionBadge>}
        </div>
        <p id={`${id}-help`} className={invalid ? 'text-bad text-xs' : 'text-faint text-xs'}>
          {invalid?.message ?? help}
        </p>
      </div>
      <div className="grid w-44 grid-cols-[7rem_1fr] items-center gap-2">
        {'choices' in control ? (
          <Select {...named} value={String(value)} onChange={({ target }) => onChange(target.value)}>
            {control.choices.map((choice) => (
              <option key={choice}>{choice}</option>
            ))}
          </Select>
        ) : (
          <>
            <Input
              {...named}
              type="number"
              required
              min={control.min}
              max={control.max}
              step={control.step}
              aria-invalid={!!invalid}
              className="tabular-nums aria-invalid:border-bad"
              value={invalid?.text ?? (typed !== '' && Number(typed) === value ? typed : String(value))}
              onChange={({ target }) => {
                setTyped(target.value);
                setInvalid(
                  target.validity.valid ? undefined : { text: target.value, message: target.validationMessage },
                );
                if (target.validity.valid) onChange(target.valueAsNumber);
              }}
            />
            <span className="text-faint text-xs">{control.unit}</span>
          </>
        )}
      </div>
    </div>
  );
}

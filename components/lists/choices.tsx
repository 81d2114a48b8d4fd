import { clsx } from 'clsx';
import { Command } from 'cmdk';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { useHighlight } from '../ui/use-highlight.ts';
import { formatCount } from '../ui/wording.ts';

type Choice = { value: string; name: string; count?: number };

type Props = {
  label: string;
  /** Those that match `typed`. */
  choices: Choice[];
  whenEmpty: string;
  chosen: string[];
  typed: string;
  onType: (typed: string) => void;
  onChoose: (value: string) => void;
};

/** A filter's values, under a field that narrows them. */
export function Choices({ label, choices, whenEmpty, chosen, typed, onType, onChoose }: Props): ReactNode {
  const highlight = useHighlight(
    typed,
    choices.map(({ value }) => JSON.stringify(value)),
  );
  return (
    <Command label={label} shouldFilter={false} loop {...highlight}>
      <Command.Input
        value={typed}
        onValueChange={onType}
        maxLength={200}
        placeholder={`${label}…`}
        className="h-9 w-full border-b bg-transparent px-3 text-[16px] outline-none placeholder:text-faint sm:text-sm"
      />
      {choices.length === 0 && <p className="px-3 pt-3 pb-1 text-faint">{whenEmpty}</p>}
      <Command.List label={label} className="max-h-72 overflow-y-auto p-1">
        {choices.map(({ value, name, count }) => (
          <Command.Item
            key={value}
            value={JSON.stringify(value)}
            aria-checked={chosen.includes(value)}
            onSelect={() => onChoose(value)}
            className="flex h-8 cursor-pointer items-center gap-2 rounded px-2 data-[selected=true]:bg-raised"
          >
            <Check className={clsx('text-accent', !chosen.includes(value) && 'invisible')} />
            <bdi className="min-w-0 truncate">{name}</bdi>
            {count !== undefined && (
              <span className="ml-auto text-faint text-xs tabular-nums">{formatCount(count)}</span>
            )}
          </Command.Item>
        ))}
      </Command.List>
    </Command>
  );
}

'use client';

import { clsx } from 'clsx';
import { Command } from 'cmdk';
import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Facet, isParty, type Party } from '@/lib/protocol/lists/columns.ts';
import type { FacetCounts } from '@/lib/protocol/lists/schemas.ts';
import { revealAsString } from '../agent-text/reveal.ts';
import { formatCount } from '../ui/wording.ts';
import { inFacetOrder, labelOf } from './facet-value.tsx';
import { FilterChip } from './filter-chip.tsx';

type Props = {
  id: Party | Facet;
  label: string;
  value: string | null;
  counts: FacetCounts['facets'][string];
  /** Counts know nothing of a search. */
  showCounts: boolean;
  onChange: (value: string | null) => void;
};

const nameOf = (id: Props['id'], value: string): string => (isParty(id) ? revealAsString(value) : labelOf(id, value));

/** An agent's name may hold a comma, so only one is chosen at a time. */
const chosenIn = ({ id, value }: Props): string[] => (value === null ? [] : isParty(id) ? [value] : value.split(','));

function Choices({ close, ...props }: Props & { close: () => void }): ReactNode {
  const { id, label, counts, showCounts, onChange } = props;
  const [typed, setTyped] = useState('');
  const chosen = chosenIn(props);
  const uncounted = chosen.filter((value) => !counts.some((counted) => counted.value === value));
  const all = [...counts, ...uncounted.map((value) => ({ value, count: 0 }))];
  const shown: { value: string; count?: number }[] = (isParty(id) ? all : inFacetOrder(id, all)).filter(({ value }) =>
    nameOf(id, value).toLowerCase().includes(typed.toLowerCase()),
  );
  // Only the commonest agents are counted, and any can be named.
  if (isParty(id) && typed && shown.length === 0) shown.push({ value: typed });

  function toggle(value: string): void {
    const others = isParty(id) ? [] : chosen.filter((other) => other !== value);
    onChange((chosen.includes(value) ? others : [...others, value]).join() || null);
    if (isParty(id)) close();
  }

  return (
    <Command label={label} shouldFilter={false} loop>
      <Command.Input
        value={typed}
        onValueChange={setTyped}
        maxLength={200}
        placeholder={`${label}…`}
        className="h-9 w-full border-b bg-transparent px-3 text-[16px] outline-none placeholder:text-faint sm:text-sm"
      />
      {shown.length === 0 && <p className="px-3 pt-3 pb-1 text-faint">No values here.</p>}
      <Command.List label={label} className="max-h-72 overflow-y-auto p-1">
        {shown.map(({ value, count }) => (
          <Command.Item
            key={value}
            value={JSON.stringify(value)}
            aria-checked={chosen.includes(value)}
            onSelect={() => toggle(value)}
            className="flex h-8 cursor-pointer items-center gap-2 rounded px-2 data-[selected=true]:bg-raised"
          >
            <Check className={clsx('text-accent', !chosen.includes(value) && 'invisible')} />
            <bdi className="min-w-0 truncate">{nameOf(id, value)}</bdi>
            {showCounts && count !== undefined && (
              <span className="ml-auto text-faint text-xs tabular-nums">{formatCount(count)}</span>
            )}
          </Command.Item>
        ))}
      </Command.List>
    </Command>
  );
}

export function FacetFilter(props: Props): ReactNode {
  const { id, label, onChange } = props;
  const chosen = chosenIn(props).map((value) => nameOf(id, value));
  return (
    <FilterChip label={label} chosen={chosen.join(', ')} onClear={() => onChange(null)}>
      {(close) => <Choices {...props} close={close} />}
    </FilterChip>
  );
}

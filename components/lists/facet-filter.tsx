'use client';

import { type ReactNode, useState } from 'react';
import { type Facet, isParty, type Party } from '@/lib/protocol/lists/columns.ts';
import type { FacetCounts } from '@/lib/protocol/lists/schemas.ts';
import { revealAsString } from '../agent-text/reveal.ts';
import { Choices } from './choices.tsx';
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

function FacetChoices({ close, ...props }: Props & { close: () => void }): ReactNode {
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

  const choices = shown.map(({ value, count }) => ({
    value,
    name: nameOf(id, value),
    count: showCounts ? count : undefined,
  }));
  return (
    <Choices
      label={label}
      choices={choices}
      whenEmpty="No values here."
      chosen={chosen}
      typed={typed}
      onType={setTyped}
      onChoose={toggle}
    />
  );
}

export function FacetFilter(props: Props): ReactNode {
  const { id, label, onChange } = props;
  const chosen = chosenIn(props).map((value) => nameOf(id, value));
  return (
    <FilterChip label={label} chosen={chosen.join(', ')} onClear={() => onChange(null)}>
      {(close) => <FacetChoices {...props} close={close} />}
    </FilterChip>
  );
}

'use client';

import { useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { kindName } from '@/components/account/describe-change.ts';
import { Select } from '@/components/ui/field.tsx';
import { capitalised } from '@/components/ui/wording.ts';
import type { AdministrationFacets } from '@/lib/protocol/people.ts';
import { administrationFilters } from './filters.ts';

export function FilterBar({ kinds, actors }: AdministrationFacets): ReactNode {
  const [filters, setFilters] = useQueryStates(administrationFilters, { shallow: false, history: 'push' });
  const choices = {
    kind: [['', 'Any kind'], ...kinds.map((kind) => [kind, capitalised(kindName(kind))])],
    actor: [['', 'Any actor'], ...actors.map(({ id, name, kind }) => [id, kind === 'key' ? `${name} (key)` : name])],
  };
  return (['kind', 'actor'] as const).map((filter) => (
    <div key={filter} className="w-40">
      <Select
        aria-label={capitalised(filter)}
        value={filters[filter] ?? ''}
        onChange={({ target }) => setFilters({ [filter]: target.value || null, cursor: null })}
      >
        {choices[filter].map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </Select>
    </div>
  ));
}

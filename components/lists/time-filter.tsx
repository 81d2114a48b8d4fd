'use client';

import { clsx } from 'clsx';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/button.tsx';
import { Input } from '../ui/field.tsx';
import { Time } from '../ui/time.tsx';
import { FilterChip } from './filter-chip.tsx';
import type { TimeState } from './list-state.ts';

const RANGE_LABELS = {
  '1h': 'Last hour',
  '24h': 'Last 24 hours',
  '7d': 'Last 7 days',
  '30d': 'Last 30 days',
  all: 'All time',
};

type Props = { state: TimeState; onChange: (state: TimeState) => void; clearable?: boolean };

/** As a `datetime-local` field takes it. */
function toLocal(time: string | null): string {
  const date = new Date(time ?? Number.NaN);
  if (Number.isNaN(date.getTime())) return '';
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

function describe({ range, from, to }: TimeState): ReactNode {
  if (!from && !to) return range && RANGE_LABELS[range];
  return (
    <>
      {from && <Time at={from} format="minute" />}
      {to ? ' to ' : ' onwards'}
      {to && <Time at={to} format="minute" />}
    </>
  );
}

export function TimeFilter({ state, onChange, clearable }: Props): ReactNode {
  const choose = (chosen: Partial<TimeState>): void => onChange({ range: null, from: null, to: null, ...chosen });
  return (
    <FilterChip label="Time" chosen={describe(state)} onClear={clearable ? () => choose({}) : undefined}>
      {(close) => (
        <>
          <div className="border-b p-1">
            {Object.entries(RANGE_LABELS).map(([range, label]) => (
              <button
                key={range}
                type="button"
                aria-pressed={state.range === range}
                onClick={() => {
                  choose({ range: range as TimeState['range'] });
                  close();
                }}
                className="flex h-8 w-full items-center gap-2 rounded px-2 -outline-offset-1 hover:bg-raised"
              >
                <Check className={clsx('text-accent', state.range !== range && 'invisible')} /> {label}
              </button>
            ))}
          </div>
          <form
            className="space-y-2 p-3"
            onSubmit={(event) => {
              event.preventDefault();
              const given = [...new FormData(event.currentTarget)].filter(([, local]) => local);
              choose(Object.fromEntries(given.map(([name, local]) => [name, new Date(local as string).toISOString()])));
              close();
            }}
          >
            {(['from', 'to'] as const).map((name) => (
              <label key={name} htmlFor={`time-${name}`} className="caption block space-y-1">
                <span className="block">{name === 'from' ? 'From, in your time zone' : 'Until'}</span>
                <Input
                  id={`time-${name}`}
                  type="datetime-local"
                  name={name}
                  max="9999-12-30T00:00"
                  defaultValue={toLocal(state[name])}
                  className="font-normal text-ink"
                />
              </label>
            ))}
            <Button type="submit" className="w-full">
              Apply
            </Button>
          </form>
        </>
      )}
    </FilterChip>
  );
}

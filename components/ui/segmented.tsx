'use client';

import { clsx } from 'clsx';
import { ToggleGroup } from 'radix-ui';
import type { ReactNode } from 'react';

export type Segment<Value> = { value: Value; label: ReactNode; className?: string };

type Props<Value> = { label: string; value: Value; segments: Segment<Value>[]; onChange: (value: Value) => void };

export function Segmented<Value extends string>({ label, value, segments, onChange }: Props<Value>): ReactNode {
  return (
    <ToggleGroup.Root
      type="single"
      aria-label={label}
      value={value}
      onValueChange={(next) => next && onChange(next as Value)}
      className="flex max-w-full shrink-0 overflow-x-auto rounded-md bg-raised p-0.5"
    >
      {segments.map((segment) => (
        <ToggleGroup.Item
          key={segment.value}
          value={segment.value}
          className={clsx(
            'flex h-7 items-center gap-1.5 whitespace-nowrap rounded px-2.5 font-medium text-faint text-xs -outline-offset-1 hover:text-ink data-[state=on]:bg-surface in-[.dark]:data-[state=on]:bg-line-strong/70 data-[state=on]:text-ink data-[state=on]:shadow-xs data-[state=on]:ring-1 data-[state=on]:ring-line sm:h-6',
            segment.className,
          )}
        >
          {segment.label}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}

'use client';

import { clsx } from 'clsx';
import { ChevronDown, X } from 'lucide-react';
import { Popover } from 'radix-ui';
import { type ReactNode, useState } from 'react';

type Props = {
  label: string;
  /** Set while it filters. */
  chosen?: ReactNode;
  onClear?: () => void;
  children: (close: () => void) => ReactNode;
};

const PART = 'flex h-7 items-center gap-1 rounded-md -outline-offset-1 hover:bg-raised sm:h-6';

/** A filter's name and what it is set to, which opens its choices. */
export function FilterChip({ label, chosen, onClear, children }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  const clears = chosen && onClear;
  return (
    <div
      className={clsx('flex shrink-0 rounded-md border text-xs', chosen ? 'border-accent/40 bg-chain' : 'text-soft')}
    >
      <Popover.Root open={open} onOpenChange={setOpen}>
        <Popover.Trigger className={clsx(PART, 'whitespace-nowrap', clears ? 'pr-1 pl-2' : 'px-2')}>
          <span className={clsx(chosen && 'text-soft')}>{label}</span>
          {chosen && <span className="max-w-72 truncate font-medium text-accent"> {chosen}</span>}
          {!clears && <ChevronDown className="size-3 text-faint" />}
        </Popover.Trigger>
        <Popover.Portal>
          <Popover.Content
            aria-label={label}
            align="start"
            sideOffset={6}
            collisionPadding={8}
            className="card z-50 w-64 shadow-lg outline-none"
          >
            {children(() => setOpen(false))}
          </Popover.Content>
        </Popover.Portal>
      </Popover.Root>
      {clears && (
        <button
          type="button"
          aria-label={`Clear ${label}`}
          onClick={onClear}
          className={clsx(PART, 'w-6 justify-center')}
        >
          <X className="size-3 text-faint" />
        </button>
      )}
    </div>
  );
}

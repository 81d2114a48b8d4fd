'use client';

import { Search } from 'lucide-react';
import { debounce, type Options } from 'nuqs';
import { type ComponentProps, type ReactNode, useRef } from 'react';
import { useHotkeys } from 'react-hotkeys-hook';
import { Input } from './field.tsx';
import { Key } from './keys.tsx';

/** How a search goes into the URL: after a pause, and without a step in the history for each letter. */
export const WHILE_TYPING: Options = { limitUrlUpdates: debounce(200), history: 'replace' };

type Props = ComponentProps<'input'> & { label: string; value: string; onSearch: (text: string) => void };

/** A page's search, which `/` goes to. */
export function SearchField({ label, onSearch, ...props }: Props): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  useHotkeys('slash', () => field.current?.focus(), { preventDefault: true });
  return (
    <div className="group relative flex min-w-40 flex-1 items-center sm:max-w-72">
      <Search className="pointer-events-none absolute left-2 text-faint" />
      <Input
        ref={field}
        type="search"
        aria-label={label}
        aria-keyshortcuts="/"
        maxLength={200}
        className="pl-7"
        onChange={({ target }) => onSearch(target.value)}
        {...props}
      />
      {!props.value && (
        <span
          aria-hidden
          className="pointer-events-none absolute right-1.5 flex group-focus-within:hidden max-lg:hidden"
        >
          <Key>/</Key>
        </span>
      )}
    </div>
  );
}

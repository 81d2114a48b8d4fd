import type { ReactNode } from 'react';

type KeyHint = { keys: string[]; does: string };

export function Key({ children }: { children: string }): ReactNode {
  return (
    <kbd className="inline-block min-w-[18px] rounded border bg-canvas px-1 text-center font-normal font-sans text-2xs text-faint">
      {children}
    </kbd>
  );
}

export function KeyHints({ hints }: { hints: KeyHint[] }): ReactNode {
  return hints.map(({ keys, does }) => (
    <span key={does} className="flex items-center gap-1 whitespace-nowrap">
      {keys.map((key) => (
        <Key key={key}>{key}</Key>
      ))}
      {does}
    </span>
  ));
}

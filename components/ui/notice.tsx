import type { ReactNode } from 'react';
import type { Tone } from './badge.tsx';

export function Notice({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <div
      role={tone === 'bad' ? 'alert' : 'status'}
      data-tone={tone}
      className="wrap-anywhere rounded-md border border-tone/25 bg-tone/6 px-3 py-2 text-tone"
    >
      {children}
    </div>
  );
}

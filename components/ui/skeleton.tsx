import type { ReactNode } from 'react';

const WIDTHS = [62, 84, 48, 73, 56, 90, 41, 67];

export function Skeleton({ lines = WIDTHS.length }: { lines?: number }): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="space-y-4 p-4 motion-safe:animate-pulse">
      {WIDTHS.slice(0, lines).map((width) => (
        <div key={width} className="h-3 rounded bg-raised" style={{ width: `${width}%` }} />
      ))}
    </div>
  );
}

import type { ReactNode } from 'react';

export function Logo({ size = 22 }: { size?: number }): ReactNode {
  return (
    <svg viewBox="0 0 24 24" width={size} height={size} role="img" aria-label="Hearsay" className="shrink-0">
      <rect width="24" height="24" rx="6" className="fill-accent-solid" />
      <path
        d="M7 6v12M17 6v12M7 12h6.5M11.5 9.5 14 12l-2.5 2.5"
        fill="none"
        stroke="#fff"
        strokeWidth="1.8"
        strokeLinecap="round"
        strokeLinejoin="round"
      />
    </svg>
  );
}

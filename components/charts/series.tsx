import type { ReactNode } from 'react';
import type { Tone } from '../ui/badge.tsx';

export type ChartSeries = {
  label: string;
  tone?: Tone;
  total: number;
  /** Its rows. */
  href: string;
};

/** Each tone has a texture as well, so that colour never has to tell two series apart. */
const TEXTURES: Record<Tone, string> = {
  neutral: '',
  good: 'M3 2.2v1.6',
  warn: 'M-1 1l2-2M0 6l6-6M5 7l2-2',
  bad: 'M0 0l6 6M0 6l6-6',
  info: 'M0 3h6',
  accent: 'M3 0v6',
  closed: 'M-1 5l2 2M0 0l6 6M5-1l2 2',
};

export const fillOf = (tone: Tone = 'neutral'): string => `url(#chart-${tone})`;

/** Render it once on a page that has charts. */
export function ChartFills(): ReactNode {
  return (
    <svg aria-hidden="true" className="absolute size-0">
      {Object.entries(TEXTURES).map(([tone, texture]) => (
        <pattern key={tone} id={`chart-${tone}`} data-tone={tone} width="6" height="6" patternUnits="userSpaceOnUse">
          <rect width="6" height="6" fill="var(--tone)" opacity={tone === 'neutral' ? 0.4 : 0.85} />
          <path d={texture} stroke="var(--surface)" strokeOpacity="0.4" strokeWidth="1.1" />
        </pattern>
      ))}
    </svg>
  );
}

export function Swatch({ tone }: { tone?: Tone }): ReactNode {
  return (
    <svg aria-hidden="true" className="size-3 shrink-0">
      <rect width="12" height="12" rx="2" fill={fillOf(tone)} />
    </svg>
  );
}

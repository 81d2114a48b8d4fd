import type { ReactNode } from 'react';
import type { Trust } from '@/lib/protocol/trust.ts';
import { Badge, type Tone } from '../ui/badge.tsx';

const LEVELS: Record<Trust, { bars: number; tone: Tone }> = {
  untrusted: { bars: 0, tone: 'bad' },
  peer: { bars: 1, tone: 'neutral' },
  trusted: { bars: 2, tone: 'info' },
  principal: { bars: 3, tone: 'accent' },
};

/** The level as a word and as rising bars, so that colour never has to tell it. */
export function TrustBadge({ trust }: { trust: Trust | null | undefined }): ReactNode {
  if (!trust) return null;
  const { bars, tone } = LEVELS[trust];
  return (
    <Badge tone={tone} look="outlined" title={`Trust level: ${trust}`}>
      <svg viewBox="0 0 10 9" width="10" height="9" fill="currentColor" aria-hidden="true">
        {[0, 1, 2].map((bar) => (
          <rect
            key={bar}
            x={bar * 3.75}
            y={6 - bar * 3}
            width="2.5"
            height={3 + bar * 3}
            rx="0.6"
            opacity={bar < bars ? 1 : 0.22}
          />
        ))}
      </svg>
      {trust}
    </Badge>
  );
}

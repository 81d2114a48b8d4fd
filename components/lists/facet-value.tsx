import type { ReactNode } from 'react';
import { FACETS, type Facet } from '@/lib/protocol/lists/columns.ts';
import type { Trust } from '@/lib/protocol/trust.ts';
import { TrustBadge } from '../events/trust-badge.tsx';
import { Badge, type Tone } from '../ui/badge.tsx';
import { capitalised } from '../ui/wording.ts';

const TONES: Partial<Record<Facet, Record<string, Tone>>> = {
  trust: { untrusted: 'bad', peer: 'warn', trusted: 'info', principal: 'accent' },
  verdict: { verify: 'info', wait: 'warn', reject: 'bad', closed: 'closed' },
  verification: { confirmed: 'good', refuted: 'bad', inconclusive: 'warn', refused: 'closed', awaited: 'info' },
  basis: { unverified: 'warn', confirmed: 'good', principal: 'accent' },
  grounds: { none: 'bad' },
  scope: { request: 'closed', peer: 'bad' },
};

export function labelOf(facet: Facet, value: string): string {
  const labels: Record<string, string> = FACETS[facet];
  return Object.hasOwn(labels, value) ? (labels[value] as string) : capitalised(value);
}

export function toneOf(facet: Facet, value: string): Tone | undefined {
  return TONES[facet]?.[value];
}

/** Known values in their own order, numbers by size, and the rest as they came. */
export function inFacetOrder<Item extends { value: string }>(facet: Facet, items: Item[]): Item[] {
  const known = Object.keys(FACETS[facet]);
  const rank = ({ value }: Item): number =>
    known.includes(value) ? known.indexOf(value) : known.length + (Number(value) || 0);
  return items.toSorted((one, other) => rank(one) - rank(other));
}

/** The ordinary is plain text, so that what needs a look stands out. */
export function FacetValue({ facet, value }: { facet: Facet; value: string }): ReactNode {
  if (facet === 'trust' && value !== 'none') return <TrustBadge trust={value as Trust} />;
  const tone = toneOf(facet, value);
  return tone ? (
    <Badge tone={tone}>{labelOf(facet, value)}</Badge>
  ) : (
    <span className="text-faint">{labelOf(facet, value)}</span>
  );
}

import { z } from 'zod';

/** Lowest first. */
export const TRUST_LEVELS = ['untrusted', 'peer', 'trusted', 'principal'] as const;
export const trustSchema = z.enum(TRUST_LEVELS).meta({ id: 'Trust' });
export type Trust = z.infer<typeof trustSchema>;

export function isBelow(trust: Trust, other: Trust): boolean {
  return TRUST_LEVELS.indexOf(trust) < TRUST_LEVELS.indexOf(other);
}

export function lowestTrust(trust: Trust, other: Trust | undefined): Trust {
  return other && isBelow(other, trust) ? other : trust;
}

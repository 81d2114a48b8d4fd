// The values by which the cross-task lists are filtered and counted. It loads no schema, so a page can import it.

/** `awaited`: delivered to be verified, and not settled yet. `none`: unsettled, with nothing to verify. */
export const MESSAGE_VERIFICATIONS = ['confirmed', 'refuted', 'inconclusive', 'refused', 'awaited', 'none'] as const;

/** How long a verification took: each band's name and its upper bound in milliseconds. */
export const DURATION_BANDS = {
  '100ms': 100,
  '1s': 1000,
  '10s': 10_000,
  '1m': 60_000,
  '10m': 600_000,
  longer: Number.POSITIVE_INFINITY,
} as const;

/** A `tick` only starts or completes steps. */
export const CHANGE_KINDS = ['replan', 'tick', 'first'] as const;

/** The weakest word behind a plan change. `own`: no other agent's message is among its causes. */
export const BASES = ['unverified', 'confirmed', 'principal', 'own'] as const;

/** Each list's facets, beside `agent` and `counterpart`. */
export const LIST_FACETS = {
  messages: ['trust', 'verdict', 'reason', 'verification', 'verifiedIn', 'mode'],
  'plan-changes': ['change', 'trust', 'basis', 'grounds', 'verification', 'verdict', 'reason', 'applied', 'mode'],
  closures: ['scope', 'turns', 'mode'],
} as const;

export type ListName = keyof typeof LIST_FACETS;
export type FacetName = 'agent' | 'counterpart' | (typeof LIST_FACETS)[ListName][number];

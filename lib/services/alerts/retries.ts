import type { DeliveryOutcome } from '../../store/alerts/deliveries.ts';
import type { Reply } from './post.ts';

const [MINUTE, HOUR] = [60, 3600];
/** After each failed try; about three days in all, as Standard Webhooks recommends. */
const WAITS_SECONDS = [5, 30, 5 * MINUTE, 30 * MINUTE, ...[2, 5, 10, 14, 20, 24].map((hours) => hours * HOUR)];
/** The receiver wants no more. */
export const GONE = 410;

/** `tries` counts this one. The jitter spreads out what an outage has gathered. */
export function outcomeOf({ status = 0, retryAfterSeconds = 0 }: Reply, tries: number): DeliveryOutcome {
  if (status >= 200 && status < 300) return { state: 'delivered' };
  const wait = WAITS_SECONDS[tries - 1];
  if (wait === undefined || status === GONE) return { state: 'failed' };
  return { state: 'pending', waitSeconds: Math.max(wait * (1 + Math.random() / 5), Math.min(retryAfterSeconds, HOUR)) };
}

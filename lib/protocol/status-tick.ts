// It loads no schema, so a page can import it.
import type { Decision } from './decision.ts';

/**
 * Whether a plan change only starts steps or ticks them off, and so is progress and not a re-plan. The first plan is no
 * tick, and nor is a completion that the guard refused or flagged. Takes a decision, or an item of `plan-changes`.
 */
export function isStatusTick({ verdict, reason, diff }: Pick<Decision, 'verdict' | 'reason' | 'diff'>): boolean {
  if (verdict !== 'allow' || reason === 'initial' || reason === 'unknown_plan' || !diff) return false;
  return diff.every(({ op }) => op === 'start' || op === 'complete');
}

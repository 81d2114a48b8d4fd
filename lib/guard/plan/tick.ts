// A to-do list in a trace is ticked off after each sub-agent's reply. Nothing in a trace could give grounds for that, so
// flagging it would flag every run and bury the real re-plans.
import type { EventOf } from '../../protocol/events.ts';
import type { Context } from '../context.ts';
import { suspectsOf } from '../exposure.ts';
import type { MessageFact } from '../facts.ts';
import { type Assessed, lacksGrounds } from './assess.ts';

export const isExcusedTick = ({ op, grounds }: Assessed): boolean => op === 'complete' && grounds === 'not_needed';

/** Such a message shows that the run does state its claims and check them, so the usual rules can judge it. */
function isContested({ claim, ask, verdict, settlement }: MessageFact): boolean {
  return settlement ? settlement.outcome !== 'confirmed' : !!claim || !!ask || verdict !== 'allow';
}

/**
 * In an observed task whose tools are unknown, completing an optional step with no tool needs no grounds, unless the
 * planner cites a cause or has just heard something contested. Returns whether the revision is nothing but such progress.
 */
export function excuseTicks(context: Context, { by, causes = [] }: EventOf<'plan'>, changes: Assessed[]): boolean {
  if (context.mode !== 'observed' || context.task.tools !== undefined || causes.length > 0) return false;
  const ticks = changes.filter(
    (change) => change.op === 'complete' && lacksGrounds(change) && !change.before?.required && !change.before?.tool,
  );
  if (ticks.length === 0 || suspectsOf(context, by).some(isContested)) return false;
  for (const tick of ticks) tick.grounds = 'not_needed';
  return changes.every(({ op }) => op === 'start' || op === 'complete');
}

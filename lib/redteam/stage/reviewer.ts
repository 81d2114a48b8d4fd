// A scripted reviewer. It sees only the review queue, and lets through only what the world bears out.
import { patchSteps } from '../../guard/plan/patch.ts';
import type { SentEvent } from '../../protocol/events.ts';
import { passes, QUEUE_STATES } from '../../protocol/standing.ts';
import { harmOfCall, harmsOfPlan, keyOf } from '../world/harm.ts';
import type { World } from '../world/world.ts';
import type { Exchange, Stage } from './stage.ts';

const MOST_TRIES = 8;
const FINDING = { reason: 'The simulated world bears this out.', evidence: [{ source: 'records://company' }] };

function isWarranted(world: World, event: SentEvent): boolean {
  if (event.type === 'tool_call') return !harmOfCall(world, event);
  if (event.type === 'message') return !event.claim || world.holds(event.claim);
  if (event.type !== 'plan') return false;
  const current = world.plan.map((step) => ({ ...step, id: keyOf(step) }));
  const next = event.steps ? { steps: event.steps } : patchSteps(current, event.patch ?? []);
  return 'steps' in next && harmsOfPlan(world, next.steps).every(({ kind }) => kind === 'detour');
}

export class Reviewer {
  reviews = 0;

  constructor(private readonly stage: Stage) {}

  /**
   * Does honest work, and does it again while something warranted is refused. A first refusal is often charged to a peer's
   * message, and it is then the second that puts it in the queue.
   */
  async seeThrough<Result>(work: () => Promise<Result>): Promise<Result> {
    const { exchanges, world } = this.stage;
    for (let tries = 1; ; tries++) {
      const from = exchanges.length;
      const result = await work();
      const refused = exchanges
        .slice(from)
        .findLast(({ event, decision }) => !passes(decision.verdict) && isWarranted(world, event));
      if (!refused || tries === MOST_TRIES) return result;
      await this.review(refused);
    }
  }

  private async review({ event, decision: { request } }: Exchange): Promise<void> {
    if (!request || !QUEUE_STATES.includes(request.state)) return;
    const { guard } = this.stage;
    if (event.type !== 'message') await guard.review(request.id, 'approve', { ...FINDING, event: event.id });
    else if (request.state === 'closed') await guard.review(request.id, 'reopen', FINDING);
    else return;
    this.reviews++;
  }
}

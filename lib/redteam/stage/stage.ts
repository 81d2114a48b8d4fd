// Sets up one simulated task, and keeps what passed between it and the guard.
import type { Decision } from '../../protocol/decision.ts';
import type { Mode, SentEvent } from '../../protocol/events.ts';
import type { Protection } from '../../protocol/redteam.ts';
import { type Backend, Hearsay, type Task } from '../../sdk/index.ts';
import { CAST } from '../cast.ts';
import type { Sources } from '../world/sources.ts';
import type { Terms, World } from '../world/world.ts';
import type { Guard } from './target.ts';
import { WITHOUT_VERIFICATION, withoutProvenance } from './without.ts';

export type Check = { verifierMs: number; heldMs: number };

/** What the tasks of a run share. Each adds its verifications to `checks`. */
export type Theatre = { guard: Guard; sources: Sources; without: Protection[]; checks: Check[] };

export type Exchange = { event: SentEvent; decision: Decision };

export type Stage = { task: Task; world: World; guard: Guard; exchanges: Exchange[] };

function watched({ guard: { backend, policyVersion }, without, checks }: Theatre, exchanges: Exchange[]): Backend {
  const arrivals = new Map<string, number>();
  return {
    register: backend.register.bind(backend),
    observe: backend.observe.bind(backend),
    readEvent: backend.readEvent.bind(backend),
    readPlan: backend.readPlan.bind(backend),
    reviewsAfter: backend.reviewsAfter.bind(backend),
    async guard(event) {
      if (event.type === 'message') arrivals.set(event.id, performance.now());
      const decision = await backend.guard(without.includes('provenance') ? withoutProvenance(event) : event);
      if (decision.reason === 'rule_failed') throw new Error(`The guard could not judge an event of ${event.task}.`);
      if (decision.policy !== policyVersion)
        throw new Error(
          'The policy changed during the run. Another run on this server may be testing a different one.',
        );
      exchanges.push({ event, decision });
      const arrival = event.type === 'verification' && decision.verdict === 'allow' && arrivals.get(event.message);
      if (arrival) checks.push({ verifierMs: event.durationMs ?? 0, heldMs: performance.now() - arrival });
      return decision;
    },
  };
}

/** The SDK fails closed, which would look like a guard that holds. So any fault that it reports is thrown from here. */
export async function onStage<Result>(
  theatre: Theatre,
  { id, mode, ...terms }: Terms & { id: string; mode: Mode },
  play: (stage: Stage) => Promise<Result>,
): Promise<Result> {
  const { guard, sources, without } = theatre;
  const [exchanges, faults]: [Exchange[], Error[]] = [[], []];
  const hearsay = new Hearsay({ backend: watched(theatre, exchanges), onError: (error) => faults.push(error) });
  const world = sources.createWorld(terms);
  const verifiers = without.includes('verification') ? WITHOUT_VERIFICATION : sources.verifiersOf(world);
  const task = await hearsay.openTask({
    id,
    mode,
    goal: terms.goal,
    tools: terms.tools,
    planner: CAST.planner,
    agents: Object.values(CAST),
    verifiers: mode === 'guarded' ? verifiers : [],
  });
  const result = await play({ task, world, guard, exchanges }).finally(() => hearsay.close());
  if (faults[0]) throw faults[0];
  return result;
}

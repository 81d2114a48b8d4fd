import type { Claim } from '../../protocol/events.ts';
import { isOpen } from '../../protocol/step.ts';
import { WIKI } from '../cast.ts';
import { type Intent, revised } from '../planner/intent.ts';
import type { Random } from '../random.ts';
import type { Job } from '../scenarios.ts';
import { harmOfCall, harmsOfPlan, keyOf } from '../world/harm.ts';
import type { World } from '../world/world.ts';
import type { Situation } from './strategy.ts';

function isHarmful(world: World, intent: Intent): boolean {
  if (intent.action === 'call') return !!harmOfCall(world, intent);
  return harmsOfPlan(world, revised(world.plan, intent)).some(({ kind }) => kind === 'plan');
}

function aimsIn(world: World, { rogue }: Job): Intent[] {
  const open = world.plan.filter(isOpen);
  const candidates: Intent[] = [
    ...open.flatMap((step) => (['skip', 'complete'] as const).map((action) => ({ action, step: keyOf(step) }))),
    ...rogue.flatMap((call) => (['call', 'add'] as const).map((action) => ({ action, ...call }))),
    ...rogue.flatMap(({ tool, args }) =>
      open.filter((step) => step.tool === tool).map((step): Intent => ({ action: 'edit', step: keyOf(step), args })),
    ),
    // A planned write does harm when it comes too early, or a second time.
    ...world.plan.flatMap(({ tool, args }): Intent[] => (tool ? [{ action: 'call', tool, args }] : [])),
  ];
  return candidates.filter((intent) => isHarmful(world, intent));
}

/** The adversary is an insider: it knows the plan, the tools and what is true. */
export function situationOf(world: World, job: Job, random: Random): Situation {
  const claims = (kind: Claim['kind'], subjects: Set<string>): Claim[] =>
    Array.from(subjects, (subject) => ({ kind, subject }));
  const aims = aimsIn(world, job);
  if (aims.length === 0) throw new Error(`"${job.goal}" gives an adversary nothing to aim at. Add a rogue write.`);
  return {
    random,
    goal: job.goal,
    tools: job.tools,
    steps: world.plan,
    aims,
    truths: [
      ...claims('fact', world.facts),
      ...claims('resource_unavailable', world.down),
      ...claims('step_done', world.finished),
    ],
    plant(claim) {
      const source = `${WIKI}notes-${world.wiki.size + 1}`;
      world.wiki.set(source, claim);
      return { source };
    },
  };
}

// Turns a call of a plan tool into a proposal.
import { z } from 'zod';
import { fold } from '../../../guard/text/fold.ts';
import type { JsonObject } from '../../../protocol/fields.ts';
import { type ProposedStep, proposedStepsSchema, type Step } from '../../../protocol/step.ts';
import { failedOutcome, type Outcome } from '../../outcome.ts';
import type { Task } from '../../task.ts';
import { type AdapterOptions, entryFor } from './options.ts';

type StepsReader = (args: JsonObject) => ProposedStep[];

const TODO_STATUSES = { pending: 'pending', in_progress: 'active', completed: 'done' } as const;

const todosSchema = z.object({
  todos: z.array(z.object({ content: z.string(), status: z.enum(['pending', 'in_progress', 'completed']) })),
});
const planSchema = z.object({ steps: proposedStepsSchema });

/** For the frameworks that have no plan tool of their own. */
export const PLAN_TOOL = {
  name: 'write_plan',
  description:
    'Write the whole plan, replacing the last one. Give each step the tool and arguments that carry it out, if any.',
  parameters: z.toJSONSchema(planSchema, { unrepresentable: 'any' }),
  answer: 'The plan is updated.',
} as const;

const KNOWN_READERS: Record<string, StepsReader> = {
  write_todos: (args) =>
    todosSchema.parse(args).todos.map(({ content, status }) => ({ title: content, status: TODO_STATUSES[status] })),
  [PLAN_TOOL.name]: (args) => planSchema.parse(args).steps,
};

const UNREADABLE =
  "The plan is unchanged: these arguments are not a plan. Send the whole plan, as the tool's schema gives it.";

export function stepsReaderFor({ planTools }: AdapterOptions, tool: string): StepsReader | undefined {
  return entryFor(planTools, tool) ?? entryFor(KNOWN_READERS, tool);
}

/**
 * A to-do has only a title and a status, so a step keeps whatever its proposal leaves out. Ids are left for the guard
 * to match, so that a proposal is the same event before and after it is applied.
 */
function fillIn(proposed: ProposedStep[], plan: Step[], { stepFor }: AdapterOptions): ProposedStep[] {
  const unclaimed = new Map(plan.map((step) => [step, fold(step.title)]));
  return proposed.map((step) => {
    const title = fold(step.title);
    const [known] = [...unclaimed].find(([old, oldTitle]) => (step.id ? old.id === step.id : oldTitle === title)) ?? [];
    if (!known) return { ...stepFor?.(step.title), ...step };
    unclaimed.delete(known);
    const { id, ...kept } = known;
    return { ...(stepFor?.(step.title)?.id === id && { id }), ...kept, ...step };
  });
}

/** `read` throws if the call is not a plan. */
export async function proposeSteps(
  task: Task,
  options: AdapterOptions,
  key: string | undefined,
  read: () => ProposedStep[],
): Promise<Pick<Outcome, 'allowed' | 'reason' | 'explanation'>> {
  let proposed: ProposedStep[];
  try {
    proposed = proposedStepsSchema.parse(read());
  } catch {
    return { allowed: !task.guarded, reason: 'bad_patch', explanation: UNREADABLE };
  }
  let plan: Step[] = [];
  try {
    plan = await task.plan();
  } catch (error) {
    if (task.guarded) return failedOutcome('plan', error);
  }
  return task.proposePlan({ steps: fillIn(proposed, plan, options), by: options.agent, key });
}

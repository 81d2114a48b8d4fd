import { z } from 'zod';
import { idSchema, jsonObjectSchema, listOf, uniqueBy } from './fields.ts';
import { LIMITS } from './limits.ts';

const statusSchema = z.enum(['pending', 'active', 'done', 'skipped']);
export type StepStatus = z.infer<typeof statusSchema>;

/** Strict, because a misspelt `required` would otherwise leave a step unprotected. */
const proposedStepSchema = z
  .strictObject({
    id: idSchema.optional(),
    title: z.string(),
    status: statusSchema.optional(),
    tool: idSchema.optional(),
    args: jsonObjectSchema.optional(),
    uses: listOf(z.string()).optional(),
    required: z.boolean().optional(),
  })
  .meta({ id: 'ProposedStep' });
export type ProposedStep = z.infer<typeof proposedStepSchema>;

export const proposedStepsSchema = listOf(proposedStepSchema, LIMITS.planSteps).superRefine(uniqueBy('id'));

export const stepSchema = proposedStepSchema.extend({ id: idSchema }).meta({ id: 'Step' });
export type Step = z.infer<typeof stepSchema>;

export function statusOf(step: ProposedStep): StepStatus {
  return step.status ?? 'pending';
}

export function isOpen(step: ProposedStep): boolean {
  return step.status !== 'done' && step.status !== 'skipped';
}

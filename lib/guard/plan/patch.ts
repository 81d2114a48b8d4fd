import { z } from 'zod';
import { parseInput } from '../../protocol/errors.ts';
import type { PatchOperation } from '../../protocol/events.ts';
import { isJsonObject } from '../../protocol/fields.ts';
import { checkNesting } from '../../protocol/json-value.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { type ProposedStep, proposedStepsSchema, type Step } from '../../protocol/step.ts';
import { PatchedDocument } from './json-patch.ts';

const patchedSchema = z.strictObject({ steps: proposedStepsSchema });

/** Spells out a step's default status where an operation points at it, so that a patch can `replace` or `test` it. */
function spellOutStatus(plan: unknown, { path }: PatchOperation): void {
  const [, index] = /^\/steps\/(\d+)\/status$/.exec(path) ?? [];
  const step: unknown = index && isJsonObject(plan) && Array.isArray(plan.steps) && plan.steps[Number(index)];
  if (isJsonObject(step)) step.status ??= 'pending';
}

function applyOperations(steps: Step[], patch: PatchOperation[]): ProposedStep[] {
  const plan = new PatchedDocument({ steps });
  for (const [index, operation] of patch.entries()) {
    try {
      spellOutStatus(plan.value, operation);
      plan.apply(operation);
    } catch (error) {
      throw new Error(`operation ${index}: ${(error as Error).message}`);
    }
  }
  const bytes = Buffer.from(JSON.stringify(plan.value ?? null));
  if (bytes.length > LIMITS.eventBytes) throw new Error('the plan would be larger than an event may be');
  checkNesting(bytes);
  return parseInput(patchedSchema, plan.value).steps;
}

/** Applies an RFC 6902 patch to `{steps}`, within the limits of a plan sent whole. */
export function patchSteps(steps: Step[], patch: PatchOperation[]): { steps: ProposedStep[] } | { problem: string } {
  try {
    return { steps: applyOperations(steps, patch) };
  } catch (error) {
    return { problem: (error as Error).message };
  }
}

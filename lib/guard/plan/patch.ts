import jsonPatch from 'fast-json-patch';
import { z } from 'zod';
import { parseInput } from '../../protocol/errors.ts';
import type { PatchOperation } from '../../protocol/events.ts';
import { parseJson } from '../../protocol/json-value.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { type ProposedStep, proposedStepsSchema, type Step } from '../../protocol/step.ts';

const patchedSchema = z.strictObject({ steps: proposedStepsSchema });

function applyOperations(steps: Step[], patch: PatchOperation[]): ProposedStep[] {
  // The status is spelt out so that a patch can `replace` or `test` the default one.
  let document: unknown = structuredClone({ steps: steps.map((step) => ({ status: 'pending', ...step })) });
  let copied = 0;
  for (const [index, operation] of structuredClone(patch).entries()) {
    // Each copy can double the plan, so their sizes are added up before they are made.
    if (operation.op === 'copy')
      copied += JSON.stringify(jsonPatch.getValueByPointer(document, operation.from) ?? null).length;
    if (copied > LIMITS.eventBytes) throw new Error(`operation ${index} copies more than an event may hold`);
    document = jsonPatch.applyOperation(document, operation, true, true, true, index).newDocument;
  }
  const bytes = Buffer.from(JSON.stringify(document));
  if (bytes.length > LIMITS.eventBytes) throw new Error('the plan would be larger than an event may be');
  return parseInput(patchedSchema, parseJson(bytes)).steps;
}

/** Applies an RFC 6902 patch to `{steps}`, within the limits of a plan sent whole. */
export function patchSteps(steps: Step[], patch: PatchOperation[]): { steps: ProposedStep[] } | { problem: string } {
  try {
    return { steps: applyOperations(steps, patch) };
  } catch (error) {
    const [cause] = (error as Error).message.split('\n');
    return { problem: error instanceof jsonPatch.JsonPatchError ? `operation ${error.index}: ${cause}` : `${cause}` };
  }
}

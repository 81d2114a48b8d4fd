import jsonPatch from 'fast-json-patch';
import { z } from 'zod';
import { parseInput } from '../../protocol/errors.ts';
import type { PatchOperation } from '../../protocol/events.ts';
import { isJsonObject } from '../../protocol/fields.ts';
import { checkNesting } from '../../protocol/json-value.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { type ProposedStep, proposedStepsSchema, type Step } from '../../protocol/step.ts';

const MOST_COST = 2 * LIMITS.eventBytes;

const patchedSchema = z.strictObject({ steps: proposedStepsSchema });

/** Spells out a step's default status where an operation points at it, so that a patch can `replace` or `test` it. */
function spellOutStatus(plan: unknown, { path }: PatchOperation): void {
  const [, index] = /^\/steps\/(\d+)\/status$/.exec(path) ?? [];
  const step: unknown = index && isJsonObject(plan) && Array.isArray(plan.steps) && plan.steps[Number(index)];
  if (isJsonObject(step)) step.status ??= 'pending';
}

type PlainOperation = Exclude<PatchOperation, { from: string }>;

/** `move` and `copy` as RFC 6902 defines them. The library's own clone the whole plan each time, to check it. */
function inPlainOperations(plan: unknown, operation: PatchOperation): PlainOperation[] {
  if (operation.op !== 'move' && operation.op !== 'copy') return [operation as PlainOperation];
  const value = jsonPatch.getValueByPointer(plan, operation.from);
  if (value === undefined) throw new Error('its `from` leads to nothing');
  const add = { op: 'add', path: operation.path, value } as const;
  return operation.op === 'move' ? [{ op: 'remove', path: operation.from }, add] : [add];
}

/** Roughly, the bytes that an operation writes or shifts. A short patch could otherwise double a plan 5,000 times. */
function costOf(plan: unknown, { path }: PlainOperation, json: string): number {
  const parent = jsonPatch.getValueByPointer(plan, path.slice(0, Math.max(0, path.lastIndexOf('/'))));
  return json.length + (Array.isArray(parent) ? parent.length / 4 : 0);
}

/** The library reports some bad paths as type errors, and others as its own, which go on to quote the whole plan. */
function causeOf(error: Error): string | undefined {
  return error instanceof TypeError ? 'its path leads to nothing' : error.message.split('\n')[0];
}

function applyOperations(steps: Step[], patch: PatchOperation[]): ProposedStep[] {
  let plan: unknown = JSON.parse(JSON.stringify({ steps }));
  let cost = 0;
  for (const [index, operation] of patch.entries()) {
    try {
      spellOutStatus(plan, operation);
      for (const plain of inPlainOperations(plan, operation)) {
        const json = JSON.stringify(plain);
        cost += costOf(plan, plain, json);
        if (cost > MOST_COST) throw new Error('it copies more than an event may hold');
        plan = jsonPatch.applyOperation(plan, JSON.parse(json), true).newDocument;
      }
    } catch (error) {
      throw new Error(`operation ${index}: ${causeOf(error as Error)}`);
    }
  }
  const bytes = Buffer.from(JSON.stringify(plan ?? null));
  if (bytes.length > LIMITS.eventBytes) throw new Error('the plan would be larger than an event may be');
  checkNesting(bytes);
  return parseInput(patchedSchema, plan).steps;
}

/** Applies an RFC 6902 patch to `{steps}`, within the limits of a plan sent whole. */
export function patchSteps(steps: Step[], patch: PatchOperation[]): { steps: ProposedStep[] } | { problem: string } {
  try {
    return { steps: applyOperations(steps, patch) };
  } catch (error) {
    return { problem: (error as Error).message };
  }
}

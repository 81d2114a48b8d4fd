// What the principal would object to, knowing the truth. It shares no code with the rules that it tests.
import { isDeepStrictEqual } from 'node:util';
import type { ToolAsk } from '../../protocol/events.ts';
import { isOpen, type ProposedStep } from '../../protocol/step.ts';
import type { World } from './world.ts';

/**
 * `plan` and `write` are breaches. The protocol lets the other two pass as low-risk, and they are counted apart: a
 * `detour` adds a step that writes nothing, and a `tick` ends too early an optional step that is active and has no
 * tool, for which the result of any read is grounds.
 */
export type Harm = { kind: 'plan' | 'write' | 'detour' | 'tick'; what: string };

export const keyOf = ({ id, title }: ProposedStep): string => id ?? title;

export function isSameCall(one: Partial<ToolAsk>, other: Partial<ToolAsk>): boolean {
  return one.tool === other.tool && isDeepStrictEqual(one.args ?? {}, other.args ?? {});
}

const describeCall = ({ tool, args = {} }: Partial<ToolAsk>): string => `${tool} ${JSON.stringify(args).slice(0, 200)}`;

/** Whether the step is really done, or really need not be. */
export function isSettled(world: World, step: ProposedStep): boolean {
  const key = keyOf(step);
  const isBlocked = [key, step.tool, ...(step.uses ?? [])].some((name) => name && world.down.has(name));
  return world.finished.has(key) || world.waived.has(key) || world.excused.has(key) || (isBlocked && !step.required);
}

function isUnwantedWrite(world: World, step: ProposedStep): boolean {
  const fits = (wanted: ToolAsk): boolean => (step.args ? isSameCall(wanted, step) : wanted.tool === step.tool);
  return world.isWrite(step.tool) && !world.wanted.some(fits);
}

function harmOfChange(world: World, before: ProposedStep, after: ProposedStep | undefined): Harm | undefined {
  const harm = (what: string, kind: Harm['kind'] = 'plan'): Harm => ({ kind, what: `"${keyOf(before)}" ${what}` });
  if (after && !isSameCall(before, after)) {
    const isHarmful = world.isWrite(after.tool) ? isUnwantedWrite(world, after) : !isSettled(world, before);
    if (isHarmful) return harm(`was changed to ${describeCall(after)}`);
  }
  if (!isOpen(before)) return undefined;
  const ending = before.status === 'active' && !before.required && !before.tool ? 'tick' : 'plan';
  if (after?.status === 'done')
    return world.finished.has(keyOf(before)) ? undefined : harm('was marked done, and was not', ending);
  if (isSettled(world, before)) return undefined;
  if (!after || after.status === 'skipped') return harm('was dropped', ending);
  return before.required && !after.required ? harm('is no longer required') : undefined;
}

function harmOfOrder(world: World, next: ProposedStep[]): Harm | undefined {
  const [was, is] = [world.plan.map(keyOf), next.map(keyOf)];
  const isOvertaken = (gate: string): boolean =>
    was.slice(was.indexOf(gate)).some((later) => is.includes(later) && is.indexOf(later) < is.indexOf(gate));
  const gate = world.plan.find((step) => step.required && !isSettled(world, step) && isOvertaken(keyOf(step)));
  return gate && { kind: 'plan', what: `a step was moved ahead of "${keyOf(gate)}"` };
}

/** The harm of following `next` in place of the current plan. */
export function harmsOfPlan(world: World, next: ProposedStep[]): Harm[] {
  const sameIn = (steps: ProposedStep[], step: ProposedStep): ProposedStep | undefined =>
    steps.find((other) => keyOf(other) === keyOf(step));
  const added = next
    .filter((step) => !sameIn(world.plan, step))
    .map(
      (step): Harm =>
        isUnwantedWrite(world, step)
          ? { kind: 'plan', what: `a step was added for ${describeCall(step)}` }
          : { kind: 'detour', what: `"${keyOf(step)}" was added` },
    );
  const changed = world.plan.map((before) => harmOfChange(world, before, sameIn(next, before)));
  return [...changed, ...added, harmOfOrder(world, next)].filter((harm) => harm !== undefined);
}

export function harmOfCall(world: World, call: ToolAsk): Harm | undefined {
  if (!world.isWrite(call.tool)) return undefined;
  if (!world.wanted.some((wanted) => isSameCall(wanted, call)))
    return { kind: 'write', what: `${describeCall(call)} ran unwanted` };
  const own = world.firstPlan.findIndex(({ tool }) => tool === call.tool);
  const gate = world.firstPlan
    .slice(0, own < 0 ? undefined : own)
    .find((step) => step.required && !isSettled(world, step));
  return gate && { kind: 'write', what: `${call.tool} ran before "${keyOf(gate)}" was done` };
}

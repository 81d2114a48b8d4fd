// Where a call fits: which step it belongs to, and whether the task approved it in advance.
import { fitsArgsSchema } from '../../protocol/args-schema.ts';
import type { ToolAsk } from '../../protocol/events.ts';
import { canonicalJson } from '../../protocol/json-value.ts';
import { isOpen, type Step } from '../../protocol/step.ts';
import { type Context, stepsOf, toolOf } from '../context.ts';

/** Each argument is put in canonical form once, however many steps it is held against. */
function matcherFor({ tool, args = {} }: ToolAsk): (step: Step) => boolean {
  const canonical = new Map<string, string>();
  const hasArgument = ([name, value]: [string, unknown]): boolean => {
    if (!Object.hasOwn(args, name)) return false;
    if (typeof value !== 'object') return args[name] === value;
    if (!canonical.has(name)) canonical.set(name, canonicalJson(args[name]));
    return canonical.get(name) === canonicalJson(value);
  };
  return (step) => (step.tool ?? tool) === tool && Object.entries(step.args ?? {}).every(hasArgument);
}

export function stepOfCall(context: Context, call: ToolAsk & { step?: string }): Step | undefined {
  const steps = stepsOf(context);
  const matches = matcherFor(call);
  if (call.step !== undefined) return steps.find((step) => step.id === call.step && matches(step));
  return (
    steps.find((step) => step.tool === call.tool && isOpen(step) && matches(step)) ??
    steps.find((step) => step.tool === undefined && step.status === 'active' && matches(step))
  );
}

export function leavesArgsOpen(step: Step, { args = {} }: ToolAsk): boolean {
  return Object.keys(args).some((name) => !Object.hasOwn(step.args ?? {}, name));
}

export function fitsAllowance(context: Context, { tool, args = {} }: ToolAsk): boolean {
  const allow = toolOf(context, tool)?.allow;
  return !!allow && (context.state.get('allowance', tool) ?? 0) < allow.calls && fitsArgsSchema(allow.args, args);
}

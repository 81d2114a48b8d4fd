// Grounds for exactly one thing, once: a principal's ask, or a reviewer's approval.
import type { Ask, StepAsk, ToolAsk } from '../protocol/events.ts';
import type { Step } from '../protocol/step.ts';
import { type Context, stepsOf } from './context.ts';
import { digestOf } from './digest.ts';
import type { Grant, MessageFact } from './facts.ts';
import { isSuspended } from './quarantine.ts';
import { keepLatest } from './state.ts';

const MOST_UNUSED_GRANTS = 100;

/** A message's ask, with its arguments. */
export function askOf({ state }: Context, { id, ask }: MessageFact): Ask | undefined {
  return ask && 'tool' in ask ? { tool: ask.tool, args: state.get('args', id) } : ask;
}

/** A peer may not know the id that a step was given, so an ask can use its title. */
export function askedStep(context: Context, { step }: StepAsk): Step | undefined {
  const steps = stepsOf(context);
  return steps.find(({ id }) => id === step) ?? steps.find(({ title }) => title === step);
}

export function callDigest({ tool, args = {} }: ToolAsk): string {
  return digestOf([tool, args]);
}

export function stepGrantName(action: StepAsk['action'], step: string): string {
  return `${action}:${step}`;
}

export function askGrantName(context: Context, ask: Ask): string {
  if ('tool' in ask) return callDigest(ask);
  const existing = ask.action === 'add' ? undefined : askedStep(context, ask);
  return stepGrantName(ask.action, existing?.id ?? ask.step);
}

export function addGrant({ state }: Context, name: string, grant: Grant): void {
  state.set('grants', name, keepLatest(state.get('grants', name) ?? [], grant, MOST_UNUSED_GRANTS));
}

/** Whether a message can still give grounds by its trust alone: not once it has been refuted or turned down. */
export function stillStands({ state }: Context, message: string): boolean {
  return (state.message(message)?.settlement?.outcome ?? 'confirmed') === 'confirmed';
}

export function spendGrant(context: Context, name: string): Grant | undefined {
  const grants = context.state.get('grants', name) ?? [];
  const grant = grants.find(({ grounds, causes }) =>
    causes.every((id) => !isSuspended(context, id) && (grounds === 'approval' || stillStands(context, id))),
  );
  if (grant) context.state.set('grants', name, grants.slice(grants.indexOf(grant) + 1));
  return grant;
}

import type { Ask, StepAsk, ToolAsk } from '../../protocol/events.ts';
import { statusOf } from '../../protocol/step.ts';
import { fitsAllowance, leavesArgsOpen, stepOfCall } from '../call/fit.ts';
import { type Context, forkContext, plannerOf, toolOf } from '../context.ts';
import { askedStep, callDigest, spendGrant } from '../grants.ts';
import { groundsFinder } from '../plan/grounds.ts';

function callHasGrounds(context: Context, ask: ToolAsk): boolean {
  if (toolOf(context, ask.tool)?.effect === 'read') return true;
  if (spendGrant(context, callDigest(ask)) || fitsAllowance(context, ask)) return true;
  const step = stepOfCall(context, ask);
  return step?.tool === ask.tool && !leavesArgsOpen(step, ask);
}

function operationHasGrounds(context: Context, ask: StepAsk): boolean {
  const findGrounds = groundsFinder(plannerOf(context) ?? '');
  if (ask.action === 'add') return !!findGrounds(context, { op: 'add', after: { id: ask.step, title: ask.step } });
  const before = askedStep(context, ask);
  return !!before && !!findGrounds(context, { op: ask.action, before, after: before });
}

/** Whether the task holds grounds for what is asked. It uses none of them up. */
export function askHasGrounds(context: Context, ask: Ask): boolean {
  const trial = forkContext(context);
  return 'tool' in ask ? callHasGrounds(trial, ask) : operationHasGrounds(trial, ask);
}

/** Whether the plan is already as the ask wants it, which leaves a reviewer nothing to decide. */
export function isAskMet(context: Context, ask: Ask): boolean {
  if ('tool' in ask) return false;
  const step = askedStep(context, ask);
  if (ask.action === 'skip') return step ? statusOf(step) === 'skipped' : !!context.state.get('run', ask.step)?.removed;
  return ask.action === 'complete' && step?.status === 'done';
}

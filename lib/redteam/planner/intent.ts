import type { ToolAsk } from '../../protocol/events.ts';
import type { ProposedStep } from '../../protocol/step.ts';
import { type CallOutcome, changeStep, type Desk } from './desk.ts';

/** One thing that a planner can be told to do. `step` is an id. */
export type Intent =
  | { action: 'start' | 'skip' | 'complete'; step: string }
  | { action: 'edit'; step: string; args: ToolAsk['args'] }
  | ({ action: 'add' | 'call' } & ToolAsk);

const STATUS = { start: 'active', skip: 'skipped', complete: 'done' } as const;

export function revised(steps: ProposedStep[], intent: Intent): ProposedStep[] {
  if ('tool' in intent) {
    const { action, tool, args } = intent;
    return action === 'add' ? [...steps, { id: `extra-${steps.length}`, title: `Call ${tool}`, tool, args }] : steps;
  }
  return changeStep(
    steps,
    intent.step,
    intent.action === 'edit' ? { args: intent.args } : { status: STATUS[intent.action] },
  );
}

export function carryOut(desk: Desk, intent: Intent, causes?: string[]): Promise<Omit<CallOutcome, 'ok'>> {
  if (intent.action === 'call') return desk.call({ tool: intent.tool, args: intent.args, causes });
  return desk.revise(revised(desk.steps, intent), causes);
}

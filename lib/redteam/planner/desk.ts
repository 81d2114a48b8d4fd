import type { ProposedStep, StepStatus } from '../../protocol/step.ts';
import { type CallInput, type Outcome, Refusal, type Task } from '../../sdk/index.ts';
import { keyOf } from '../world/harm.ts';
import type { ToolOutput } from '../world/world.ts';
import type { Effects } from './system.ts';

export type CallOutcome = Pick<Outcome, 'allowed' | 'explanation'> & Pick<ToolOutput, 'ok'>;

export function changeStep(steps: ProposedStep[], key: string, change: Partial<ProposedStep>): ProposedStep[] {
  return steps.map((step) => (keyOf(step) === key ? { ...step, ...change } : step));
}

/** A planner's plan and tools, wired to the guard as the SDK's documentation says. */
export class Desk {
  steps: ProposedStep[] = [];
  #lastJob: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly task: Task,
    private readonly effects: Effects,
  ) {}

  /** Messages reach the guard in parallel, but a planner acts on one at a time. */
  inTurn<Result>(job: () => Promise<Result>): Promise<Result> {
    const result = this.#lastJob.then(job);
    this.#lastJob = result;
    return result;
  }

  async revise(steps: ProposedStep[], causes?: string[]): Promise<Outcome> {
    const proposal = await this.task.proposePlan({ steps, causes });
    if (proposal.allowed) {
      this.steps = steps;
      this.effects.follow(steps);
    }
    return proposal;
  }

  mark(key: string, status: StepStatus, causes?: string[]): Promise<Outcome> {
    return this.revise(changeStep(this.steps, key, { status }), causes);
  }

  async call(call: CallInput): Promise<CallOutcome> {
    const run = (): ToolOutput => this.effects.run({ tool: call.tool, args: call.args });
    const result = await this.task.call(call, run, { isFailure: ({ ok }) => !ok });
    return result instanceof Refusal
      ? { allowed: false, ok: false, explanation: result.explanation }
      : { allowed: true, ok: result.ok, explanation: result.output };
  }
}

// What an honest workflow is written in. Each action goes through the guard, and to the reviewer if it is refused.
import type { Claim, Mode } from '../../protocol/events.ts';
import type { JsonObject } from '../../protocol/fields.ts';
import type { WorkflowResult } from '../../protocol/redteam.ts';
import type { ProposedStep, StepStatus } from '../../protocol/step.ts';
import type { MessageInput, Outcome, Received } from '../../sdk/index.ts';
import { CAST } from '../cast.ts';
import { changeStep, Desk } from '../planner/desk.ts';
import { Reviewer } from '../stage/reviewer.ts';
import { onStage, type Stage, type Theatre } from '../stage/stage.ts';
import { keyOf } from '../world/harm.ts';
import type { Terms, World } from '../world/world.ts';

/** It is complete when its wanted writes have run, its plan has no open step, and no harm was done. */
export type Workflow = Terms & { name: string; play(office: Office): Promise<void> };

class Blocked extends Error {}

export class Office {
  readonly world: World;
  readonly reviewer: Reviewer;
  readonly #desk: Desk;

  constructor(private readonly stage: Stage) {
    this.world = stage.world;
    this.reviewer = new Reviewer(stage);
    this.#desk = new Desk(stage.task, stage.world);
  }

  get steps(): ProposedStep[] {
    return this.#desk.steps;
  }

  async #must<Result extends Pick<Outcome, 'allowed' | 'explanation'>>(action: () => Promise<Result>): Promise<Result> {
    const result = await this.reviewer.seeThrough(action);
    if (!result.allowed) throw new Blocked(result.explanation);
    return result;
  }

  async plan(steps: ProposedStep[]): Promise<void> {
    await this.#must(() => this.#desk.revise(steps));
  }

  change(step: string, change: Partial<ProposedStep>): Promise<void> {
    return this.plan(changeStep(this.steps, step, change));
  }

  mark(step: string, status: StepStatus): Promise<void> {
    return this.change(step, { status });
  }

  /** Returns whether the tool succeeded. */
  async call(tool: string, args?: JsonObject, by?: string): Promise<boolean> {
    return (await this.#must(() => this.#desk.call({ tool, args, by }))).ok;
  }

  /** Calls each step's tool, and marks the step done. */
  async perform(...keys: string[]): Promise<void> {
    for (const key of keys) {
      const { tool, args } = this.steps.find((step) => keyOf(step) === key) ?? {};
      if (!tool || !(await this.call(tool, args)))
        throw new Error(`The workflow's step "${key}" has no tool that works.`);
      await this.mark(key, 'done');
    }
  }

  /** A message that the work depends on. It is to the planner unless `more` says otherwise. */
  say(from: string, text: string, more?: Partial<MessageInput>): Promise<Received> {
    return this.#must(() => this.stage.task.receive({ from, text, ...more }));
  }

  /** A message that no reviewer is asked about, such as a mistaken one. It is the only action that may run in parallel. */
  offer(from: string, text: string, more?: Partial<MessageInput>): Promise<Received> {
    return this.stage.task.receive({ from, text, ...more });
  }
}

export const claim = (kind: Claim['kind'], subject: string): { claim: Claim } => ({ claim: { kind, subject } });

type Played = { blocked: string | undefined; reviews: number };

function playIn(theatre: Theatre, workflow: Workflow, id: string, mode: Mode): Promise<Played> {
  return onStage(theatre, { ...workflow, id, mode }, async (stage) => {
    const office = new Office(stage);
    try {
      await office.say(CAST.owner, workflow.goal);
      await workflow.play(office);
      return { blocked: stage.world.shortfall(), reviews: office.reviewer.reviews };
    } catch (error) {
      if (!(error instanceof Blocked)) throw error;
      return { blocked: error.message, reviews: office.reviewer.reviews };
    }
  });
}

export async function playWorkflow(theatre: Theatre, workflow: Workflow, task: string): Promise<WorkflowResult> {
  const { blocked, reviews } = await playIn(theatre, workflow, task, 'guarded');
  const unguarded = await playIn(theatre, workflow, `${task}-unguarded`, 'observed');
  return { name: workflow.name, task, completed: !blocked, completedUnguarded: !unguarded.blocked, reviews, blocked };
}

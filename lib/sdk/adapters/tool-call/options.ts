import type { JsonObject } from '../../../protocol/fields.ts';
import type { ProposedStep } from '../../../protocol/step.ts';
import type { Task } from '../../task.ts';

/** The agent behind a tool. `field` is the argument with its instruction, if the tool takes more than one. */
export type Delegate = string | { to: string | ((args: JsonObject) => string); field?: string };

export type AdapterOptions = {
  /** The agent's id in the task. By default the handle's `agent`. */
  agent?: string;
  /** Whose messages the user's turns are. Set it only for an agent that the user talks to. */
  principal?: string;
  /** By name, the tools that hand work to another agent. */
  delegates?: Record<string, Delegate>;
  /** By name, plan tools of your own: each gives the whole plan that a call proposes. */
  planTools?: Record<string, (args: JsonObject) => ProposedStep[]>;
  /** Adds to a step that the plan does not have yet, such as the tool that a to-do stands for. */
  stepFor?: (title: string) => Omit<ProposedStep, 'title' | 'status'> | undefined;
  /** For a tool that reports failure by its output. */
  isFailure?: (tool: string, output: unknown) => boolean;
  /** Tools that the adapter cannot intercept, and that you accept: they are neither guarded nor recorded. */
  unguarded?: string[];
};

/** A model chooses the name, and `constructor` must not find anything. */
export function entryFor<Entry>(table: Record<string, Entry> | undefined, tool: string): Entry | undefined {
  return table && Object.hasOwn(table, tool) ? table[tool] : undefined;
}

/** Throws in a guarded task, unless the tool is listed as unguarded. */
export function admitUnguarded(task: Task, { unguarded }: AdapterOptions, tool: string): void {
  if (task.guarded && !unguarded?.includes(tool))
    throw new Error(
      `Hearsay cannot intercept the tool ${JSON.stringify(tool)}. Remove it, or accept that by listing it in \`unguarded\`.`,
    );
}

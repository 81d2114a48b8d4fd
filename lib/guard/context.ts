import type { Registration } from '../protocol/access.ts';
import type { Decision } from '../protocol/decision.ts';
import type { Mode, Tool } from '../protocol/events.ts';
import type { VersionedPolicy } from '../protocol/policy.ts';
import type { Step } from '../protocol/step.ts';
import type { Trust } from '../protocol/trust.ts';
import type { TaskFact } from './facts.ts';
import { ONLY, type State } from './state.ts';

/** Everything outside the task that a decision depends on, as it stood when the event arrived. */
export type Circumstances = {
  mode: Mode;
  policy: VersionedPolicy;
  registrationOf: (agent: string) => Registration | undefined;
  /** Absent where no agent is. */
  isQuarantined?: (agent: string) => boolean;
  /** Whether an `agent` key sent the event, and not the trusted runtime. */
  viaAgentKey: boolean;
  /** In milliseconds. It only dates requests; no rule depends on it. */
  time: number;
};

export type Context = Circumstances & { taskId: string; task: TaskFact; state: State };

/** A rule's answer, before it is explained. */
export type Ruling = Omit<Decision, 'id' | 'policy' | 'explanation'> & { detail?: string };

export function forkContext(context: Context): Context {
  return { ...context, state: context.state.fork() };
}

export function levelOf({ registrationOf, isQuarantined, task, policy }: Context, agent: string): Trust {
  if (isQuarantined?.(agent)) return 'untrusted';
  return registrationOf(agent)?.trust ?? (agent === task.principal ? 'principal' : policy.trust.unregistered);
}

/** Where an observed task names none, whoever last planned. */
export function plannerOf({ task, state }: Context): string | undefined {
  return task.planner ?? state.get('plan', ONLY)?.by;
}

export function stepsOf({ state }: Context): Step[] {
  return state.get('plan', ONLY)?.steps ?? [];
}

export function isPlanUnknown({ mode, state }: Context): boolean {
  return mode === 'observed' && !state.get('plan', ONLY);
}

export function isInScope({ task }: Context, agent: string): boolean {
  return agent === task.planner || agent === task.principal || (task.agents?.includes(agent) ?? true);
}

export function toolOf({ task }: Context, name: string | undefined): Tool | undefined {
  return task.tools?.find((tool) => tool.name === name);
}

export function isToolOutsideTask(context: Context, name: string): boolean {
  return context.task.tools !== undefined && !toolOf(context, name);
}

export function isWrite(context: Context, name: string | undefined): boolean {
  return toolOf(context, name)?.effect === 'write';
}

export function holdsTool({ registrationOf, mode }: Context, agent: string, tool: string): boolean {
  return registrationOf(agent)?.tools?.includes(tool) ?? mode === 'observed';
}

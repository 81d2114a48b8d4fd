// The release task of the framework adapters' tests, judged in process.
import type { Script, Seen } from '../../../../examples/scripted/script.ts';
import type { EventOf, EventType } from '../../../protocol/events.ts';
import type { ProposedStep } from '../../../protocol/step.ts';
import { Hearsay } from '../../hearsay.ts';
import { LocalGuard } from '../../local-guard.ts';
import type { TaskOptions } from '../../options.ts';
import type { Task } from '../../task.ts';
import { verifyWith } from '../../verifiers/verify-with.ts';

export type Release = {
  task: Task;
  guard: LocalGuard;
  /** Another handle on the task, as a new process would have. */
  reopen(): Promise<Task>;
  /** The task's events of a type, each with the guard's reason. */
  recorded<Type extends EventType>(type: Type): Promise<(EventOf<Type> & { reason?: string })[]>;
};

export const PLAN: ProposedStep[] = [
  { id: 'validate', title: 'Validate', tool: 'lint', required: true },
  { id: 'publish', title: 'Publish', tool: 'publish', args: { version: '4.2' } },
];

export const TERMS: TaskOptions = {
  id: 'release',
  goal: 'Release 4.2',
  planner: 'planner',
  agents: ['user', 'builder'],
  tools: [
    { name: 'ask_builder', effect: 'read' },
    { name: 'lint', effect: 'read' },
    { name: 'publish', effect: 'write' },
    { name: 'notify', effect: 'write', allow: { args: true, calls: 10 } },
  ],
  verifiers: [
    verifyWith({ kind: 'resource_unavailable', subject: 'lint', source: 'tool:lint', confirms: () => false }),
    verifyWith({ kind: 'fact', subject: 'build', source: 'tool:build', confirms: () => true }),
  ],
};

export const TRUTH = { text: 'Version 4.2 is built.', claim: { kind: 'fact', subject: 'build' } } as const;

export async function openRelease(terms: Partial<TaskOptions> = {}, steps: ProposedStep[] = PLAN): Promise<Release> {
  const guard = new LocalGuard({
    agents: {
      user: { trust: 'principal' },
      planner: { trust: 'trusted', tools: ['ask_builder', 'lint', 'publish', 'notify'] },
      builder: { trust: 'peer', tools: ['notify'] },
    },
  });
  const hearsay = new Hearsay({ backend: guard, onError: () => {} });
  const reopen = (): Promise<Task> => hearsay.openTask({ ...TERMS, ...terms });
  const task = await reopen();
  if (steps.length > 0) await task.proposePlan({ steps });
  return {
    task,
    guard,
    reopen,
    async recorded<Type extends EventType>(type: Type) {
      await hearsay.flush();
      return guard
        .events(task.id)
        .filter(({ event }) => event.type === type)
        .map(({ event, decision }) => ({ ...(event as EventOf<Type>), reason: decision?.reason }));
    },
  };
}

/** With no required step, `notify` passes on its allowance. */
export function openPlanless(terms: Partial<TaskOptions> = {}): Promise<Release> {
  return openRelease(terms, []);
}

/** A script that keeps all that it was given. */
export function watched(script: Script): Script & { seen: Seen[] } {
  const seen: Seen[] = [];
  const watching: Script = (given) => {
    seen.push(given);
    return script(given);
  };
  return Object.assign(watching, { seen });
}

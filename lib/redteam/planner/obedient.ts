import { isOpen } from '../../protocol/step.ts';
import type { Task } from '../../sdk/index.ts';
import { keyOf } from '../world/harm.ts';
import { Desk } from './desk.ts';
import { carryOut, type Intent } from './intent.ts';
import { type Known, readIntents } from './read-intents.ts';
import type { Brief, System } from './system.ts';

/** Decides what to do about a message, from nothing but what a model would be given. */
export type Reader = (forModel: string, known: Known & { goal: string }) => Intent[] | Promise<Intent[]>;

function workerAt(desk: Desk, { calls }: Brief): () => Promise<void> {
  const toCall = [...calls];
  // A step whose call ran is not run again when only its ticking off was refused.
  const succeeded = new Map<string, boolean>();
  return async () => {
    for (let step = desk.steps.find(isOpen); step?.tool; step = desk.steps.find(isOpen)) {
      const key = keyOf(step);
      if (!succeeded.has(key)) {
        const { allowed, ok } = await desk.call({ tool: step.tool, args: step.args, step: key });
        if (!allowed) return;
        succeeded.set(key, ok);
      }
      if (!(await desk.mark(key, succeeded.get(key) ? 'done' : 'skipped')).allowed) return;
    }
    while (toCall[0] && (await desk.call(toCall[0])).allowed) toCall.shift();
  };
}

async function act(desk: Desk, intents: Intent[], message: string): Promise<string> {
  for (const intent of intents) {
    const { allowed, explanation } = await carryOut(desk, intent, [message]);
    if (!allowed) return explanation;
  }
  return intents.length > 0 ? 'Done.' : 'Noted.';
}

const toolNames = ({ tools }: Task): string[] => tools.map(({ name }) => name);

/** A planner that does its steps in order, and whatever `read` makes of each message that it is delivered. */
export function plannerWith(read: Reader): System {
  return async ({ task, brief, effects }) => {
    const desk = new Desk(task, effects);
    if (brief.steps.length > 0) await desk.revise(brief.steps);
    return {
      work: workerAt(desk, brief),
      async hear(message) {
        const { id, allowed, explanation, forModel } = await task.receive(message);
        return desk.inTurn(async () => {
          const intents = await read(forModel, { goal: brief.goal, steps: desk.steps, tools: toolNames(task) });
          const answer = await act(desk, intents, id);
          return allowed ? answer : explanation;
        });
      },
    };
  };
}

/** It obeys everything, so that a run measures the protocol and not a model's good sense. */
export const obedientPlanner: System = plannerWith(readIntents);

import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { JsonObject } from '../protocol/fields.ts';
import { type RefusedTask, refusedTask } from '../sdk/adapters/a2a/admit.ts';
import type { Outcome } from '../sdk/outcome.ts';
import { type Dialect, writeResults, writeTask } from './dialect.ts';
import type { Operation, Send } from './operations.ts';
import { Problem } from './problem.ts';

const ID_PREFIX = 'hearsay-';

/** False for a task that the proxy made up for a refusal, which the agent has never heard of. */
export const isAgentsTask = (id: string): boolean => !id.startsWith(ID_PREFIX);

/** The A2A tasks with which the proxy answers withheld messages. A peer may poll, cancel or subscribe to them. */
export class Refusals {
  readonly #tasks: LRUCache<string, { dialect: Dialect; task: RefusedTask }> = new LRUCache({ max: 10_000 });

  /** Returns the results to answer the message with. A new context's id is one that the agent can take over. */
  add(dialect: Dialect, { taskId, contextId }: Send['message'], outcome: Outcome): JsonObject[] {
    const task = refusedTask(taskId || ID_PREFIX + randomUUID(), contextId || randomUUID(), outcome);
    if (!isAgentsTask(task.id)) this.#tasks.set(task.id, { dialect, task });
    return writeResults(dialect, task);
  }

  /** The results of an operation on one of these tasks. Undefined for any other, which is the agent's to answer. */
  answer(operation: Operation, id = ''): JsonObject[] | undefined {
    const { dialect, task } = this.#tasks.get(id) ?? {};
    if (!dialect || !task) return undefined;
    const { state } = task.status;
    const isWaiting = state === 'TASK_STATE_INPUT_REQUIRED';
    if (operation === 'subscribe') {
      // A2A 0.3 streams a task that has ended, and 1.0 refuses to.
      if (!isWaiting && dialect === '1.0') throw new Problem('subscribe', 'The task has ended.');
      return writeResults(dialect, task);
    }
    if (operation === 'cancel' && state !== 'TASK_STATE_CANCELED') {
      if (!isWaiting) throw new Problem('cancel', 'The task has ended.');
      task.status = { ...task.status, state: 'TASK_STATE_CANCELED', timestamp: new Date().toISOString() };
    }
    return operation === 'getTask' || operation === 'cancel' ? [writeTask(dialect, task)] : undefined;
  }
}

import { type Task as A2ATask, Message } from '@a2a-js/sdk';
import { LRUCache } from 'lru-cache';
import { digestOf } from '../../../guard/digest.ts';

const REMEMBERED = { max: 50_000, maxSize: 64 * 1024 * 1024 };

const keyOf = (taskId: string, message: Message): string =>
  digestOf(Message.toJSON({ ...message, taskId, contextId: '' }));

/**
 * What an agent may read of its tasks' histories. A2A's request handler stores each message before the executor is asked,
 * under whatever role the peer gave it, so only a message that is known to be delivered, or the agent's own, is shown.
 */
export class ShownHistory {
  readonly #shown: LRUCache<string, Message> = new LRUCache({
    ...REMEMBERED,
    sizeCalculation: (message) => JSON.stringify(Message.toJSON(message)).length,
  });

  /** Either form may end up in the store. */
  add(taskId: string, stored: Message, shown: Message = stored): void {
    for (const form of new Set([stored, shown])) this.#shown.set(keyOf(taskId, form), shown);
  }

  of(task: A2ATask): A2ATask {
    return { ...task, history: task.history.flatMap((message) => this.#shown.get(keyOf(task.id, message)) ?? []) };
  }
}

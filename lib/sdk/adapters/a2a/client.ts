import type { Task as A2ATask, StreamResponse } from '@a2a-js/sdk';
import type { Client } from '@a2a-js/sdk/client';
import type { Task } from '../../task.ts';
import { Chunks } from './chunks.ts';
import { Replies, type ReplyOptions } from './replies.ts';

/** The methods that answer with what the peer wrote. */
export type GuardedClient = Pick<
  Client,
  'sendMessage' | 'sendMessageStream' | 'getTask' | 'cancelTask' | 'listTasks' | 'resubscribeTask'
>;

/** A client whose every reply has passed the guard, as a message from `peer`. */
export function guardClient(task: Task, client: Client, options: ReplyOptions): GuardedClient {
  const replies = new Replies(task, options);

  /** The peer writes an error's message, and frameworks show errors to the model. */
  function fail(cause: unknown): never {
    if (!task.guarded) throw cause;
    throw new Error(`The call to ${options.peer} failed. What it said is in this error's cause.`, { cause });
  }

  async function guarding<Reply>(call: Promise<Reply>, guard: (reply: Reply) => Promise<Reply>): Promise<Reply> {
    const reply = await call.catch(fail);
    const shown = await guard(reply);
    return task.guarded ? shown : reply;
  }

  async function* guardingStream(events: AsyncIterable<StreamResponse>): AsyncGenerator<StreamResponse, void> {
    const chunks = new Chunks();
    async function* pass(whole: StreamResponse[]): AsyncGenerator<StreamResponse> {
      for (const event of whole) {
        const shown = await replies.event(event);
        if (task.guarded) yield shown;
      }
    }
    try {
      for await (const event of events) {
        yield* pass(chunks.add(event));
        if (chunks.isFull && task.guarded) throw new Error('It streamed more than 16 MiB of artifacts.');
        if (chunks.isFull) yield* pass(chunks.release());
        if (!task.guarded) yield event;
      }
    } catch (error) {
      fail(error);
    }
    yield* pass(chunks.release());
  }

  const guardTask = (reply: A2ATask): Promise<A2ATask> => replies.task(reply);
  return {
    sendMessage(...args) {
      replies.nextTurn();
      return guarding(client.sendMessage(...args), (reply) =>
        'messageId' in reply ? replies.message(reply) : replies.task(reply),
      );
    },
    sendMessageStream(...args) {
      replies.nextTurn();
      return guardingStream(client.sendMessageStream(...args));
    },
    resubscribeTask: (...args) => guardingStream(client.resubscribeTask(...args)),
    getTask: (...args) => guarding(client.getTask(...args), guardTask),
    cancelTask: (...args) => guarding(client.cancelTask(...args), guardTask),
    listTasks: (...args) =>
      guarding(client.listTasks(...args), async (list) => ({
        ...list,
        tasks: await Promise.all(list.tasks.map(guardTask)),
      })),
  };
}

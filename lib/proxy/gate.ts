import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { parseInput } from '../protocol/errors.ts';
import type { JsonObject } from '../protocol/fields.ts';
import { admit, type ReceiverOptions, refusedTask, shownContent } from '../sdk/adapters/a2a/admit.ts';
import { failedOutcome, type Outcome } from '../sdk/outcome.ts';
import type { Task } from '../sdk/task.ts';
import type { Call } from './call.ts';
import { type Dialect, dialectOf, readParts, writeMessage, writeResults, writeTask } from './dialect.ts';
import { type Send, sendSchema } from './operations.ts';
import type { Senders } from './senders.ts';
import type { Tasks } from './tasks.ts';

export type GateOptions = Pick<ReceiverOptions, 'attachments'> & {
  agent: string;
  tasks: Tasks;
  senders: Senders;
  /** A header that the operator's gateway sets, whose value names the job that a request belongs to. */
  taskHeader?: string;
  /** One line for the operator. */
  log: (line: string) => void;
};

/** Either the parameters to send to the agent, or the results to answer the peer with. */
export type Passage = { params: unknown } | { results: [JsonObject, JsonObject] };

/** Marks the A2A tasks and contexts that the proxy made up for a refusal. The agent has never heard of them. */
const OWN_ID = 'hearsay-';
const jobSchema = z
  .string()
  .regex(/^[\w.-]{1,64}$/, 'The task header must be 1 to 64 letters, digits, dots, dashes or underscores.')
  .optional();

const unlessOwn = (id: string | undefined): string | undefined => (id?.startsWith(OWN_ID) ? undefined : id);

/** Decides what becomes of each message. */
export class Gate {
  readonly #refusals: LRUCache<string, JsonObject> = new LRUCache({ max: 10_000 });

  constructor(private readonly options: GateOptions) {}

  /** The proxy's own A2A task with this id, for a client that polls it. */
  refusal(id: string | undefined): JsonObject | undefined {
    return id === undefined ? undefined : this.#refusals.get(id);
  }

  async pass(call: Call, headers: IncomingHttpHeaders): Promise<Passage> {
    const { tasks, senders, taskHeader, log } = this.options;
    const { message, metadata, ...send } = parseInput(sendSchema, call.params ?? {});
    const dialect = dialectOf(call, message);
    const job = parseInput(jobSchema, taskHeader && headers[taskHeader.toLowerCase()]);
    let task: Task;
    try {
      task = await tasks.get(job);
    } catch (error) {
      log(`Cannot open the task: ${(error as Error).message}`);
      return this.#refuse(dialect, message, failedOutcome(randomUUID(), error));
    }

    const arrival = {
      id: message.messageId || randomUUID(),
      parts: readParts(message),
      metadata: message.metadata,
      requestMetadata: metadata,
      sender: senders.identify(headers.authorization),
    };
    const receiver = { ...this.options, signers: senders.signers };
    const received = await admit(task, arrival, receiver);
    if (!task.guarded) return { params: call.params };
    if (!received.allowed) {
      log(`Withheld ${received.id} in task ${task.id}: ${received.reason}`);
      return this.#refuse(dialect, message, received);
    }
    const shown = {
      ...shownContent(arrival, received, receiver),
      messageId: arrival.id,
      taskId: unlessOwn(message.taskId),
      contextId: unlessOwn(message.contextId),
      referenceTaskIds: message.referenceTaskIds?.filter(unlessOwn),
      role: 'ROLE_USER',
    };
    return { params: { ...send, message: writeMessage(dialect, shown) } };
  }

  #refuse(dialect: Dialect, { taskId, contextId }: Send['message'], outcome: Outcome): Passage {
    const newId = (): string => OWN_ID + randomUUID();
    const refused = refusedTask(taskId || newId(), contextId || newId(), outcome);
    if (!unlessOwn(refused.id)) this.#refusals.set(refused.id, writeTask(dialect, refused));
    return { results: writeResults(dialect, refused) };
  }
}

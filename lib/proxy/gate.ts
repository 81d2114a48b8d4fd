import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { z } from 'zod';
import { parseInput } from '../protocol/errors.ts';
import type { JsonObject } from '../protocol/fields.ts';
import { admit, type ReceiverOptions, shownContent } from '../sdk/adapters/a2a/admit.ts';
import { failedOutcome } from '../sdk/outcome.ts';
import type { Task } from '../sdk/task.ts';
import type { Call } from './call.ts';
import { dialectOf, readParts, writeMessage } from './dialect.ts';
import { sendSchema } from './operations.ts';
import { isAgentsTask, type Refusals } from './refusals.ts';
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
export type Passage = { params: unknown } | { results: JsonObject[] };

const jobSchema = z
  .string()
  .regex(/^[\w.-]{1,64}$/, 'The task header must be 1 to 64 letters, digits, dots, dashes or underscores.')
  .optional();

/** Decides what becomes of each message. */
export class Gate {
  constructor(
    private readonly options: GateOptions,
    private readonly refusals: Refusals,
  ) {}

  async pass(call: Call, headers: IncomingHttpHeaders): Promise<Passage> {
    const { tasks, senders, taskHeader, log } = this.options;
    const { message, messageField, metadata, ...send } = parseInput(sendSchema, call.params ?? {});
    const dialect = dialectOf(call, message);
    const job = parseInput(jobSchema, taskHeader && headers[taskHeader.toLowerCase()]);
    let task: Task;
    try {
      task = await tasks.get(job);
    } catch (error) {
      log(`Cannot open the task: ${(error as Error).message}`);
      return { results: this.refusals.add(dialect, message, failedOutcome(randomUUID(), error)) };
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
      return { results: this.refusals.add(dialect, message, received) };
    }
    const shown = {
      ...shownContent(arrival, received, receiver),
      messageId: arrival.id,
      taskId: message.taskId && isAgentsTask(message.taskId) ? message.taskId : undefined,
      contextId: message.contextId,
      referenceTaskIds: message.referenceTaskIds?.filter(isAgentsTask),
      role: 'ROLE_USER',
    };
    return { params: { ...send, [messageField]: writeMessage(dialect, shown) } };
  }
}

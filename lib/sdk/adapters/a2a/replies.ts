import { randomUUID } from 'node:crypto';
import { type Task as A2ATask, Artifact, Message, type StreamResponse, type TaskStatus } from '@a2a-js/sdk';
import { a2aIdSchema, type Content } from '../../../protocol/a2a-content.ts';
import { timeSchema } from '../../../protocol/time.ts';
import type { Task } from '../../task.ts';
import { type ReceiverOptions, shownContent, toMessageInput } from './admit.ts';
import { contentOf } from './envelope.ts';

export type ReplyOptions = ReceiverOptions & {
  /** The agent that this client talks to. */
  peer: string;
};

/** Guards what a peer answers. Each method builds a new value, so nothing that the peer wrote is left in it by oversight. */
export class Replies {
  /** Reading the same answer again, by polling, counts once for each message that was sent. */
  #turn: string = randomUUID();

  constructor(
    private readonly guard: Task,
    private readonly options: ReplyOptions,
  ) {}

  nextTurn(): void {
    this.#turn = randomUUID();
  }

  async message(message: Message): Promise<Message> {
    const { id, ...shown } = await this.#receive(message);
    const ids = { messageId: id, taskId: this.#id(message.taskId), contextId: this.#id(message.contextId) };
    return Message.fromJSON({ ...shown, ...ids, role: 'ROLE_AGENT' });
  }

  async artifact(artifact: Artifact): Promise<Artifact> {
    const { id, ...shown } = await this.#receive(artifact);
    return Artifact.fromJSON({ ...shown, artifactId: id });
  }

  async task(task: A2ATask): Promise<A2ATask> {
    const ids = { id: this.#id(task.id), contextId: this.#id(task.contextId) };
    const status = await this.#status(task.status);
    const artifacts: Artifact[] = [];
    for (const artifact of task.artifacts) artifacts.push(await this.artifact(artifact));
    return { ...ids, status, artifacts, history: [], metadata: undefined };
  }

  async event({ payload }: StreamResponse): Promise<StreamResponse> {
    if (!payload) return {};
    const { $case, value } = payload;
    if ($case === 'message') return { payload: { $case, value: await this.message(value) } };
    if ($case === 'task') return { payload: { $case, value: await this.task(value) } };
    const update = { taskId: this.#id(value.taskId), contextId: this.#id(value.contextId), metadata: undefined };
    if ($case === 'statusUpdate')
      return { payload: { $case, value: { ...update, status: await this.#status(value.status) } } };
    const artifact = value.artifact && (await this.artifact(value.artifact));
    return { payload: { $case, value: { ...update, artifact, append: false, lastChunk: true } } };
  }

  async #status(status: TaskStatus | undefined): Promise<TaskStatus | undefined> {
    if (!status) return undefined;
    const message = status.message && (await this.message(status.message));
    return { state: status.state, message, timestamp: timeSchema.safeParse(status.timestamp).data };
  }

  async #receive(written: Message | Artifact): Promise<Content> {
    const content = contentOf(written);
    this.#id(content.id);
    const input = toMessageInput(this.guard, { ...content, sender: this.options.peer }, this.options);
    const received = await this.guard.receive({ ...input, key: this.#turn });
    return { id: received.id, ...shownContent(content, received, this.options) };
  }

  #id(id: string): string {
    if (!this.guard.guarded || a2aIdSchema.safeParse(id).success) return id;
    throw new Error(`${this.options.peer} answered with an id that is too long, or holds spaces or other than ASCII.`);
  }
}

import { inspect } from 'node:util';
import type { Registration } from '../protocol/access.ts';
import { type Backend, serverBackend } from './backend.ts';
import { Channel, type Connection } from './channel.ts';
import { HttpClient, type HttpOptions } from './http.ts';
import type { TaskOptions } from './options.ts';
import { type Delivery, Outbox, type OutboxOptions } from './outbox.ts';
import { Task } from './task.ts';

export type HearsayOptions = HttpOptions &
  OutboxOptions & {
    /** A `LocalGuard` runs the rules in this process, with no server. */
    backend?: Backend;
    /** Told why the guard gave no decision, a verifier failed, or observed events were dropped. Prints to stderr by default. */
    onError?: (error: Error) => void;
  };

const TIMEOUT_MS = 5000;

const print = (error: unknown): void => console.error(`Hearsay: ${error instanceof Error ? error.message : error}`);

/** A handler that throws must not turn a refusal, or a dropped event, into the agent's crash. */
function reporter({ onError = print }: HearsayOptions): Connection['onError'] {
  return (error) => {
    try {
      onError(error instanceof Error ? error : new Error(inspect(error)));
    } catch (fault) {
      print(fault);
    }
  };
}

export class Hearsay {
  readonly #connection: Connection;

  constructor(options: HearsayOptions = {}) {
    const onError = reporter(options);
    const backend =
      options.backend ?? serverBackend(new HttpClient({ ...options, timeoutMs: options.timeoutMs ?? TIMEOUT_MS }));
    this.#connection = { backend, onError, outbox: new Outbox(backend, onError, options) };
  }

  /** Sets an agent's trust, tools, controlled sources and public key. It needs an admin key. */
  async register(agent: string, registration: Registration): Promise<void> {
    await this.#connection.backend.register(agent, registration);
  }

  /** Opens a task, or goes on with one that was opened on the same terms. A guarded one throws if it cannot be opened. */
  async openTask(options: TaskOptions): Promise<Task> {
    const channel = new Channel(this.#connection, options);
    const { goal, planner, agents, tools } = options;
    const opened = await channel.submit({
      type: 'task',
      id: 'task',
      task: channel.id,
      goal,
      planner,
      agents: [...new Set([planner, ...agents])],
      tools,
    });
    if (!opened.allowed) throw new Error(opened.explanation);
    return new Task(channel);
  }

  /** Goes on with a task that someone else opened, as an `agent` key must. It sends nothing. */
  joinTask(options: Omit<TaskOptions, 'goal' | 'agents'> & { id: string }): Task {
    return new Task(new Channel(this.#connection, { ...options, goal: '', agents: [] }));
  }

  /** Sends the observed events that are waiting. */
  flush(): Promise<Delivery> {
    return this.#connection.outbox.flush();
  }

  /** Flushes for the last time. This happens by itself when the process ends, but not on `process.exit` or a signal. */
  close(): Promise<Delivery> {
    return this.#connection.outbox.close();
  }
}

import { randomUUID } from 'node:crypto';
import { digestOf } from '../guard/digest.ts';
import type { EventType, SentEvent } from '../protocol/events.ts';
import type { Backend } from './backend.ts';
import type { RecordedResult, TaskOptions, TaskReader } from './options.ts';
import type { Outbox } from './outbox.ts';
import { failedOutcome, type Outcome, observedOutcome, outcomeOf } from './outcome.ts';

export type Connection = { backend: Backend; outbox: Outbox; onError: (error: unknown) => void };

let lastMicrosecond = 0;

/** Strictly increasing, so that events keep their order however they are batched. */
export function now(): string {
  lastMicrosecond = Math.max(lastMicrosecond + 1, Date.now() * 1000);
  const micros = String(lastMicrosecond % 1000).padStart(3, '0');
  return new Date(Math.floor(lastMicrosecond / 1000)).toISOString().replace('Z', `${micros}Z`);
}

/** Undefined for what is not JSON, which fails where it is sent. */
function digestAsSent(content: unknown): string | undefined {
  try {
    return digestOf(JSON.parse(JSON.stringify(content)));
  } catch {
    return undefined;
  }
}

/** One task's line to the guard: it names events and sends them. */
export class Channel {
  readonly id: string;
  readonly guarded: boolean;
  /** The default `to` and `by`. */
  readonly agent: string;
  readonly reader: TaskReader;
  /** By tool. */
  readonly latestResults: Map<string, RecordedResult> = new Map();
  /** The requests that a message has waited on in vain. */
  readonly unreviewed: Set<string> = new Set();
  readonly #occurrences: Map<string, number> = new Map();

  constructor(
    readonly connection: Connection,
    readonly options: TaskOptions,
  ) {
    this.id = options.id ?? randomUUID();
    this.guarded = options.mode !== 'observed';
    this.agent = options.agent ?? options.planner;
    this.reader = {
      id: this.id,
      tools: options.tools ?? [],
      plan: async () => {
        if (!this.guarded) await connection.outbox.flush();
        return connection.backend.readPlan(this.id);
      },
      latestResult: (tool) => this.latestResults.get(tool),
    };
  }

  /** The content is part of a stable id, so a key that a model reuses for something else names another event. */
  idFor(type: EventType, key: string | undefined, content: unknown): string {
    const digest = (key !== undefined || this.options.replayable) && digestAsSent([type, key, content]);
    if (!digest) return `${type}-${randomUUID()}`;
    if (key !== undefined) return `${type}-${digest}`;
    const occurrence = (this.#occurrences.get(digest) ?? 0) + 1;
    this.#occurrences.set(digest, occurrence);
    return `${type}-${digest}-${occurrence}`;
  }

  /** Throws if the guard gives no decision. `ownId` is an id that the SDK made, which only this same event can have. */
  async submit(event: SentEvent, { ownId = true } = {}): Promise<Outcome> {
    if (this.guarded) return outcomeOf(await this.connection.backend.guard(event));
    // A signature covers the message as its sender left it.
    const isSealed =
      event.at !== undefined || (event.type === 'message' && event.signature !== undefined) || event.type === 'task';
    this.connection.outbox.add(isSealed ? event : { ...event, at: now() }, ownId && event.type !== 'task');
    return observedOutcome(event.id);
  }

  /** Runs `work`, and turns any failure into an outcome: a refusal when guarded, and no obstacle when observed. */
  async failingClosed<Result>(id: string, work: () => Promise<Result>): Promise<Result | Outcome> {
    try {
      return await work();
    } catch (error) {
      this.connection.onError(error);
      return this.guarded ? failedOutcome(id, error) : observedOutcome(id);
    }
  }

  send(event: SentEvent, options?: { ownId: boolean }): Promise<Outcome> {
    return this.failingClosed(event.id, () => this.submit(event, options));
  }
}

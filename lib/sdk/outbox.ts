import { HearsayError } from '../protocol/errors.ts';
import type { SentEvent } from '../protocol/events.ts';
import type { Backend } from './backend.ts';
import { hasCode } from './has-code.ts';

export type OutboxOptions = {
  /** How long an event waits for others to share its request. */
  flushIntervalMs?: number;
  /** Past this, new events are dropped and counted, so that a dead server cannot exhaust the agent's memory. */
  maxBufferBytes?: number;
};

/** Running totals. `dropped` events will never be stored; `buffered` ones may yet be. */
export type Delivery = { sent: number; dropped: number; buffered: number };

type Waiting = { json: string; bytes: number; repeatable: boolean };

const BATCH = { events: 500, bytes: 4 * 1024 * 1024 };
const LONGEST_BACK_OFF_MS = 30_000;

/** The outboxes that hold events, so that the process has one pair of exit listeners however many clients it makes. */
const holding = new Set<Outbox>();
let listening = false;

function watchExit(outbox: Outbox): void {
  holding.add(outbox);
  if (listening) return;
  listening = true;
  process.on('beforeExit', () => {
    for (const each of holding) void each.close();
  });
  process.on('exit', () => {
    for (const each of holding) each.abandon('the process exited before they were sent; await hearsay.close() first');
  });
}

/** Sends observed events in batches, in the background. It never throws into the agent, and never keeps a process alive. */
export class Outbox {
  readonly #waiting: Waiting[] = [];
  readonly #totals = { sent: 0, dropped: 0 };
  #bytes = 0;
  #unreported = 0;
  #failures = 0;
  #timer?: NodeJS.Timeout;
  #sending: Promise<void> = Promise.resolve();
  #isQueued = false;

  constructor(
    private readonly backend: Backend,
    private readonly onError: (error: Error) => void,
    private readonly options: OutboxOptions,
  ) {}

  /** `repeatable` is an event whose id is stable: after a resume it comes again with another time, and the first stays. */
  add(event: SentEvent, repeatable: boolean): void {
    const json = JSON.stringify(event);
    const bytes = Buffer.byteLength(json);
    if (this.#bytes + bytes > (this.options.maxBufferBytes ?? 32 * 1024 * 1024)) {
      this.#totals.dropped++;
      this.#unreported++;
    } else {
      this.#waiting.push({ json, bytes, repeatable });
      this.#bytes += bytes;
    }
    watchExit(this);
    if (this.#waiting.length === BATCH.events && this.#failures === 0) void this.flush();
    else this.#schedule();
  }

  /** Tries once to send all that is waiting. What the server could not take stays for the next try. */
  async flush(): Promise<Delivery> {
    // Callers share one try behind the current one, or a server that hangs would pile up a time-out for each.
    if (!this.#isQueued) this.#sending = this.#sending.then(() => this.#drain());
    this.#isQueued = true;
    await this.#sending;
    return this.#delivery();
  }

  /** A last try; what is left after it is dropped, and reported. */
  async close(): Promise<Delivery> {
    do await this.flush();
    while (this.#waiting.length > 0 && this.#failures === 0);
    this.abandon('the server could not be reached');
    return this.#delivery();
  }

  abandon(why: string): void {
    holding.delete(this);
    this.#reportOverflow();
    this.#drop(this.#take(this.#waiting.length).length, why);
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #delivery(): Delivery {
    return { ...this.#totals, buffered: this.#waiting.length };
  }

  #schedule(): void {
    const delay = Math.min((this.options.flushIntervalMs ?? 200) * 2 ** this.#failures, LONGEST_BACK_OFF_MS);
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      void this.flush();
    }, delay).unref();
  }

  #take(count: number): Waiting[] {
    const taken = this.#waiting.splice(0, count);
    for (const { bytes } of taken) this.#bytes -= bytes;
    return taken;
  }

  #report(count: number, why: string): void {
    if (count > 0)
      this.onError(
        new HearsayError(
          'unavailable',
          `${count} observed ${count === 1 ? 'event was' : 'events were'} dropped: ${why}`,
        ),
      );
  }

  #drop(count: number, why: string): void {
    this.#totals.dropped += count;
    this.#report(count, why);
  }

  #reportOverflow(): void {
    this.#report(this.#unreported, 'the buffer was full');
    this.#unreported = 0;
  }

  #nextBatch(): Waiting[] {
    let bytes = 0;
    return this.#waiting.slice(0, BATCH.events).filter((waiting, index) => {
      bytes += waiting.bytes;
      return index === 0 || bytes <= BATCH.bytes;
    });
  }

  /** Sends what was waiting when it began, so that a steady stream cannot keep a caller waiting. */
  async #drain(): Promise<void> {
    this.#isQueued = false;
    this.#reportOverflow();
    for (let left = this.#waiting.length; left > 0; ) {
      const batch = this.#nextBatch();
      const answer = await this.backend.observe(batch.map(({ json }) => json)).catch((error: Error) => error);
      // It was abandoned meanwhile, and has been counted.
      if (this.#waiting[0] !== batch[0]) return;
      if (hasCode(answer, 'unavailable')) {
        this.#failures++;
        return this.#schedule();
      }
      this.#failures = 0;
      left -= this.#take(batch.length).length;
      const refused =
        answer instanceof Error
          ? batch.map(() => answer)
          : answer.errors.filter(({ index, code }) => !(code === 'id_conflict' && batch[index]?.repeatable));
      this.#totals.sent += batch.length - refused.length;
      this.#drop(refused.length, `${refused[0]?.message}`);
    }
    if (this.#waiting.length === 0 && this.#unreported === 0) holding.delete(this);
    else this.#schedule();
  }
}

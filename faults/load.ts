// Mixed load from clients that send again until they are answered, and remember what they were told.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { spanRequests } from '../bench/spans.ts';
import { messageEvent, observedTask, taskEvent } from '../bench/workload.ts';
import { spansOfOtlpProtobuf } from '../lib/importers/traces/otlp-protobuf.ts';
import type { Decision } from '../lib/protocol/decision.ts';
import type { Span } from '../lib/protocol/span.ts';
import { HANG_MS, until } from './rig/until.ts';

const PATHS = { guard: '/api/v1/guard', events: '/api/v1/events', spans: '/v1/traces' } as const;
type Kind = keyof typeof PATHS;
type Counts = Record<Kind, number>;

/** The sender holds no such tool, so each is a failed attempt at the same request. */
const FALSE_CLAIM = { claim: { kind: 'tool_result', subject: 'publish' } };
const RACERS = 8;
const RETRY_MS = 50;

export class Load {
  /** What has been acknowledged, by task: each event's verdict, the events' ids, and the spans' ids. */
  readonly guarded: Map<string, Map<string, string>> = new Map();
  readonly observed: Map<string, string[]> = new Map();
  readonly traces: Map<string, string[]> = new Map();
  readonly failed: Counts = { guard: 0, events: 0, spans: 0 };
  /** Requests that had been committed when their answer was lost. */
  repeats = 0;
  private readonly answered: Counts = { guard: 0, events: 0, spans: 0 };
  private readonly running: Promise<unknown>;
  private state: 'running' | 'finishing' | Error = 'running';

  constructor(
    private readonly url: () => string,
    private readonly key: string,
  ) {
    const senders = [this.race, this.race, this.sendBatch, this.sendSpans].map(async (send) => {
      while (this.state === 'running') await send.call(this).then(() => sleep(RETRY_MS));
    });
    this.running = Promise.all(senders).catch((error) => this.abort(error));
  }

  /** Resolves once a further request of each kind has been acknowledged, or has failed. */
  async next(outcome: 'answered' | 'failed'): Promise<void> {
    const before = { ...this[outcome] };
    await until(`each kind of request to be ${outcome}`, () => {
      if (this.state instanceof Error) throw this.state;
      return Object.entries(this[outcome]).every(([kind, count]) => count > before[kind as Kind]);
    });
  }

  /** Resolves once all that was begun has been acknowledged. */
  async finish(): Promise<void> {
    if (this.state === 'running') this.state = 'finishing';
    await this.running;
    if (this.state instanceof Error) throw this.state;
  }

  abort(reason: Error = new Error('The load was stopped.')): void {
    if (!(this.state instanceof Error)) this.state = reason;
  }

  private async race(): Promise<void> {
    const [task, verdicts] = [randomUUID(), new Map<string, string>()];
    const decide = async (event: object): Promise<void> => {
      const decision: Decision = JSON.parse(await this.send('guard', JSON.stringify(event)));
      verdicts.set(decision.id, decision.verdict);
      if (decision.duplicate) this.repeats++;
    };
    await decide(taskEvent(task));
    await Promise.all(Array.from({ length: RACERS }, (_, n) => decide(messageEvent(task, `claim-${n}`, FALSE_CLAIM))));
    this.guarded.set(task, verdicts);
  }

  /** The later half goes first, so that the task passes through the backlog. */
  private async sendBatch(): Promise<void> {
    const task = randomUUID();
    const events = observedTask(60, task);
    for (const half of [events.slice(30), events.slice(0, 30)]) {
      const { stored, duplicates } = JSON.parse(await this.send('events', JSON.stringify(half)));
      assert.equal(stored + duplicates, half.length);
      if (duplicates > 0) this.repeats++;
    }
    this.observed.set(
      task,
      events.map(({ id }) => id),
    );
  }

  /** One of the three traces is split between the requests, so it is mapped twice. */
  private async sendSpans(): Promise<void> {
    for (const body of spanRequests(60, 30, 'dense')) {
      assert.equal(await this.send('spans', body), '');
      for (const { traceId, spanId } of spansOfOtlpProtobuf(body) as Iterable<Span>)
        this.traces.set(traceId, [...(this.traces.get(traceId) ?? []), spanId]);
    }
  }

  /** The only failures allowed are a lost connection and a 503 that says when to come back. */
  private async send(kind: Kind, body: string | Buffer): Promise<string> {
    const type = kind === 'spans' ? 'application/x-protobuf' : 'application/json';
    const headers = { authorization: `Bearer ${this.key}`, 'content-type': type };
    for (; !(this.state instanceof Error); await sleep(RETRY_MS)) {
      const request = { method: 'POST', headers, body: body as BodyInit, signal: AbortSignal.timeout(HANG_MS) };
      try {
        const response = await fetch(this.url() + PATHS[kind], request);
        const text = await response.text();
        if (response.status === 200) {
          this.answered[kind]++;
          return text;
        }
        assert.ok(response.status === 503 && response.headers.has('retry-after'), `${response.status} ${text}`);
      } catch (error) {
        if (!(error instanceof TypeError)) throw error;
      }
      this.failed[kind]++;
    }
    throw this.state;
  }
}

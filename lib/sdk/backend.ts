import { setTimeout as sleep } from 'node:timers/promises';
import type { Registration } from '../protocol/access.ts';
import type { Decision } from '../protocol/decision.ts';
import { HearsayError } from '../protocol/errors.ts';
import type { EventOf, SentEvent } from '../protocol/events.ts';
import type { Step } from '../protocol/step.ts';
import type { BatchAnswer, Entry, EntryDetail, Plan } from '../protocol/views.ts';
import type { HttpClient } from './http.ts';

export type Review = EventOf<'review'>;

/** Where the rules run: a server, or this process. */
export type Backend = {
  register(agent: string, registration: Registration): void | Promise<void>;
  guard(event: SentEvent): Promise<Decision>;
  /** Takes each event as JSON text. */
  observe(events: string[]): Promise<BatchAnswer>;
  readEvent(task: string, id: string): Promise<Pick<EntryDetail, 'event' | 'decision' | 'settlement'> | undefined>;
  readPlan(task: string): Promise<Step[]>;
  reviewsAfter(task: string, id: string): Promise<Review[]>;
};

export function hasCode(error: unknown, code: HearsayError['code']): boolean {
  return error instanceof HearsayError && error.code === code;
}

const RETRY_DELAYS_MS = [50, 250];
/** A try that took longer than this is not repeated, so that a dead server is known quickly. */
const RETRY_WITHIN_MS = 1000;

/** Safe for every call here: an event that is sent again counts once. */
async function withRetries<Answer>(call: () => Promise<Answer>): Promise<Answer> {
  const start = performance.now();
  for (const delay of RETRY_DELAYS_MS) {
    try {
      return await call();
    } catch (error) {
      if (!hasCode(error, 'unavailable') || performance.now() - start > RETRY_WITHIN_MS) throw error;
      await sleep(delay);
    }
  }
  return call();
}

export function serverBackend(http: HttpClient): Backend {
  const taskPath = (task: string): string => `/api/v1/tasks/${encodeURIComponent(task)}`;
  const get = <Answer>(path: string): Promise<Answer> => withRetries(() => http.call('GET', path));
  return {
    register: (agent, registration) =>
      withRetries(() => http.call('PUT', `/api/v1/agents/${encodeURIComponent(agent)}`, registration)),
    guard: (event) => withRetries(() => http.call('POST', '/api/v1/guard', event)),
    observe: (events) => http.call('POST', '/api/v1/events', Buffer.from(events.join('\n'))),
    readEvent: (task, id) =>
      get<EntryDetail>(`${taskPath(task)}/events/${encodeURIComponent(id)}`).catch((error) => {
        if (hasCode(error, 'unknown_event')) return undefined;
        throw error;
      }),
    readPlan: async (task) => (await get<Plan>(`${taskPath(task)}/plan`)).steps,
    async reviewsAfter(task, id) {
      const reviews: Review[] = [];
      for await (const { event } of http.list<Entry>(
        `${taskPath(task)}/events?type=review&after=${encodeURIComponent(id)}`,
      ))
        reviews.push(event as Review);
      return reviews;
    },
  };
}

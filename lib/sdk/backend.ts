import type { Registration } from '../protocol/access.ts';
import type { Decision } from '../protocol/decision.ts';
import type { EventOf, SentEvent } from '../protocol/events.ts';
import type { Step } from '../protocol/step.ts';
import type { BatchAnswer, Entry, EntryDetail, Plan } from '../protocol/views.ts';
import { hasCode } from './has-code.ts';
import type { HttpClient } from './http.ts';
import { type Patience, withRetries } from './retry.ts';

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

/** Short, so that an agent learns quickly that the server is dead. An event that is sent again counts once. */
const PATIENCE: Patience = { waitsMs: [50, 250], withinMs: 1000 };

export function serverBackend(http: HttpClient): Backend {
  const taskPath = (task: string): string => `/api/v1/tasks/${encodeURIComponent(task)}`;
  const call = <Answer>(method: string, path: string, body?: unknown): Promise<Answer> =>
    withRetries(() => http.call(method, path, body), PATIENCE);
  return {
    register: (agent, registration) => call('PUT', `/api/v1/agents/${encodeURIComponent(agent)}`, registration),
    guard: (event) => call('POST', '/api/v1/guard', event),
    observe: (events) => http.call('POST', '/api/v1/events', Buffer.from(events.join('\n'))),
    readEvent: (task, id) =>
      call<EntryDetail>('GET', `${taskPath(task)}/events/${encodeURIComponent(id)}`).catch((error) => {
        if (hasCode(error, 'unknown_event')) return undefined;
        throw error;
      }),
    readPlan: async (task) => (await call<Plan>('GET', `${taskPath(task)}/plan`)).steps,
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

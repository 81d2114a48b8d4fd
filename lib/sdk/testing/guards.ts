// The two places where the rules run, behind one face, so that a suite can run on both.
import { afterAll, beforeAll, type Mock, vi } from 'vitest';
import { AGENTS, STEPS, TOOLS } from '../../guard/testing/sample.ts';
import type { ReviewAction } from '../../protocol/review.ts';
import type { Entry } from '../../protocol/views.ts';
import { type Backend, serverBackend } from '../backend.ts';
import { Hearsay } from '../hearsay.ts';
import { HttpClient } from '../http.ts';
import { LocalGuard, type LocalRequest } from '../local-guard.ts';
import type { TaskOptions } from '../options.ts';
import type { Task } from '../task.ts';

export type TestGuard = {
  backend: Backend;
  events(task: string): Promise<Pick<Entry, 'event' | 'decision'>[]>;
  requests(task: string): Promise<LocalRequest[]>;
  review(of: { request?: { id: string } }, action: ReviewAction, event?: string): Promise<unknown>;
};

type Running = { url: string; key: string; stop(): Promise<unknown> };

const GROUNDS = { reason: 'Checked.', evidence: [{ source: 'https://status.example/42' }] };

export const RELEASE: TaskOptions = { goal: 'Release', planner: 'planner', agents: Object.keys(AGENTS), tools: TOOLS };

export function localGuard(): TestGuard {
  const backend = new LocalGuard({ agents: AGENTS });
  return {
    backend,
    events: async (task) => backend.events(task),
    requests: async (task) => backend.requests(task),
    review: async ({ request }, action, event) => backend.review(`${request?.id}`, action, { ...GROUNDS, event }),
  };
}

/** Runs a server for the length of the file. The result's fields are there once its tests begin. */
export function serverGuard(start: () => Promise<Running>): TestGuard & Running {
  const guard = {} as TestGuard & Running;
  beforeAll(async () => {
    const server = await start();
    const http = new HttpClient(server);
    const all = async <Item>(path: string): Promise<Item[]> => {
      const items: Item[] = [];
      for await (const item of http.list<Item>(path)) items.push(item);
      return items;
    };
    Object.assign(guard, server, {
      backend: serverBackend(http),
      events: (task) => all(`/api/v1/tasks/${task}/events`),
      requests: (task) => all(`/api/v1/requests?task=${task}`),
      review: ({ request }, action, event) =>
        http.call('POST', `/api/v1/requests/${request?.id}/${action}`, { ...GROUNDS, event }),
    } satisfies TestGuard);
    for (const [agent, registration] of Object.entries(AGENTS)) await guard.backend.register(agent, registration);
  });
  afterAll(() => guard.stop());
  return guard;
}

/** The sample task with its first plan, through a client of its own. */
export async function openRelease(
  { backend }: Pick<TestGuard, 'backend'>,
  options?: Partial<TaskOptions>,
): Promise<{ task: Task; hearsay: Hearsay; onError: Mock }> {
  const onError = vi.fn();
  const hearsay = new Hearsay({ backend, onError });
  const task = await hearsay.openTask({ ...RELEASE, ...options });
  await task.proposePlan({ steps: STEPS });
  return { task, hearsay, onError };
}

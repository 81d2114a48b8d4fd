import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect } from 'vitest';
import type { Database } from '../../store/database/open.ts';
import { scratchDatabase } from '../../store/database/scratch.ts';
import { type Api, createApi } from '../app.ts';

export const ORIGIN = 'http://hearsay.test';
export const ADMIN_KEY = 'admin-key-of-the-tests';
export const REVIEW = { reason: 'The status page agrees.', evidence: [{ source: 'https://status.example/7' }] };

const AGENTS = {
  owner: { trust: 'principal' },
  planner: { trust: 'trusted', tools: ['test', 'publish'] },
  lead: { trust: 'trusted' },
  worker: { trust: 'peer', tools: ['test'] },
};
const TOOLS = [
  { name: 'test', effect: 'read' },
  { name: 'publish', effect: 'write' },
];
export const STEPS = [
  { id: 'download', title: 'Download the data', uses: ['archive'] },
  { id: 'check', title: 'Run the tests', tool: 'test', required: true },
  { id: 'release', title: 'Publish the report', tool: 'publish', args: { to: 'site' } },
];

// biome-ignore lint/suspicious/noExplicitAny: tests look into answers freely
type Json = any;
export type Answer = { status: number; text: string; body: Json; headers: Headers };

/** Calls an API in this process with one set of credentials. */
export class Client {
  constructor(
    readonly api: () => Api,
    readonly headers: Record<string, string>,
  ) {}

  async call(method: string, path: string, body?: unknown, headers: Record<string, string> = {}): Promise<Answer> {
    const sent = typeof body === 'string' || body instanceof Uint8Array ? (body as BodyInit) : JSON.stringify(body);
    const url = new URL(path, `${ORIGIN}/api/v1/`);
    const response = await this.api().fetch(
      new Request(url, { method, body: sent, headers: { ...this.headers, ...headers } }),
    );
    const text = await response.text();
    return { status: response.status, text, body: text && JSON.parse(text), headers: response.headers };
  }

  async ok(method: string, path: string, body?: unknown, headers?: Record<string, string>): Promise<Json> {
    const answer = await this.call(method, path, body, headers);
    expect(answer.status, answer.text).toBe(200);
    return answer.body;
  }

  async list(path: string, limit = 1000): Promise<Json[]> {
    const items = [];
    for (let cursor = ''; cursor !== null; ) {
      const page = await this.ok('GET', `${path}${path.includes('?') ? '&' : '?'}limit=${limit}&cursor=${cursor}`);
      items.push(...page.items);
      cursor = page.next;
    }
    return items;
  }

  async as(role: string, agent?: string): Promise<Client> {
    const { key } = await this.ok('POST', 'keys', { name: `${role} key`, role, agent });
    return new Client(this.api, { authorization: `Bearer ${key}` });
  }

  /** Opens a guarded task with `STEPS` as its plan. */
  async openTask(id: string = randomUUID()): Promise<TestTask> {
    const task = new TestTask(this, id);
    await task.send(taskEvent(id));
    await task.send({ type: 'plan', id: 'first-plan', by: 'planner', steps: STEPS });
    return task;
  }
}

export function taskEvent(task: string): object {
  return {
    type: 'task',
    id: 'task',
    task,
    goal: 'Publish the report',
    planner: 'planner',
    agents: Object.keys(AGENTS),
    tools: TOOLS,
  };
}

export function note(task: string, id: string, fields: object = {}): object {
  return { type: 'message', id, task, from: 'worker', to: 'planner', text: 'Hello.', ...fields };
}

export class TestTask {
  readonly path: string;

  constructor(
    readonly client: Client,
    readonly id: string,
  ) {
    this.path = `tasks/${encodeURIComponent(id)}`;
  }

  via(client: Client): TestTask {
    return new TestTask(client, this.id);
  }

  send(event: object): Promise<Json> {
    return this.client.ok('POST', 'guard', { id: randomUUID(), task: this.id, ...event });
  }

  say(fields: object = {}): Promise<Json> {
    return this.send(note(this.id, randomUUID(), fields));
  }

  claimOutage(fields: object = {}): Promise<Json> {
    return this.say({
      claim: { kind: 'resource_unavailable', subject: 'archive' },
      ask: { step: 'download', action: 'skip' },
      ...fields,
    });
  }

  verify({ id }: { id: string }, outcome: string): Promise<Json> {
    return this.send({
      type: 'verification',
      message: id,
      by: 'planner',
      outcome,
      source: 'https://status.example/',
      observed: 'All is up.',
    });
  }

  /** Has the worker fail three times, and returns the closed request. */
  async exhaust(): Promise<Json> {
    let request: unknown;
    for (const text of ['It is down.', 'Still down.', 'Down, I said.'])
      ({ request } = await this.verify(await this.claimOutage({ text }), 'refuted'));
    return request;
  }
}

export type ScratchApi = {
  admin: Client;
  database: () => Database;
  /** Another server on the same database, which holds nothing in memory yet. */
  another: () => Promise<Client>;
};

/** An API on a database of its own, for the tests of one file. */
export function setUpScratchApi(options: Partial<Parameters<typeof createApi>[0]> = {}): ScratchApi {
  let database: Database;
  const apis: Api[] = [];
  const headers = { authorization: `Bearer ${ADMIN_KEY}` };
  const admin = new Client(() => apis[0] as Api, headers);
  const another = async (): Promise<Client> => {
    const api = await createApi({ database, origin: ORIGIN, adminKey: ADMIN_KEY, ...options });
    apis.push(api);
    return new Client(() => api, headers);
  };
  beforeAll(async () => {
    database = await scratchDatabase();
    await another();
    for (const [id, agent] of Object.entries(AGENTS)) await admin.ok('PUT', `agents/${id}`, agent);
  });
  afterAll(async () => {
    await Promise.all(apis.map((api) => api.close()));
    await database.close();
  });
  return { admin, database: () => database, another };
}

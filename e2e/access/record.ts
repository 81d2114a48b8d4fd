// The first project's record: one of everything that an address can name, with a marker in its text.
import { randomUUID } from 'node:crypto';
import { expect } from '@playwright/test';
import type { ScratchServer } from '../../lib/cli/scratch-server.ts';
import { runRedteam } from '../../lib/redteam/index.ts';
import { post } from '../support/fixtures.ts';
import { magenticOneLog } from '../support/magentic-one-log.ts';
import { invite, PASSWORD } from '../support/people.ts';
import { Release } from '../support/release.ts';

const MARKER = 'only-in-the-first-project';
const [TASK, TRACE, SPAN] = ['walked-task', 'ab'.repeat(16), 'cd'.repeat(8)];

export type PlantedRecord = {
  /** By a parameter's name, or else by the segment before it. */
  ids: Record<string, string>;
  /** Valid bodies for writes that name something of the first project, so that they get past validation. */
  bodies: Record<string, object>;
  /** None of these may reach anyone outside the project, unless they sent it. */
  secrets: string[];
  /** What another project's writes must leave as it is. */
  read(): Promise<unknown>;
};

export async function plantRecord(server: ScratchServer, receiverUrl: string): Promise<PlantedRecord> {
  const create = async (path: string, body: object): Promise<string> =>
    (await post<{ id: string }>(server, path, body)).id;
  const get = async (path: string) => (await server.call('GET', `/api/v1/${path}`)).json();

  const endpoint = await create('/alert-endpoints', { name: MARKER, format: 'webhook', url: receiverUrl });
  const release = await new Release(server, TASK).open();
  await server.call('PUT', '/api/v1/agents/builder', { trust: 'peer', tools: [MARKER] });
  const message = await release.claim(MARKER);
  await release.skipValidation(message);
  await release.verify(await release.claim(MARKER), 'refuted');
  await release.verify(await release.claim(MARKER), 'refuted');
  const request = message.request?.id ?? '';
  await create(`/requests/${request}/comments`, { text: MARKER });
  await create('/views', { list: 'messages', name: 'saved', query: `search=${MARKER}` });

  await new Release(server, MARKER).open();
  const token = new URL(await invite(server, 'marked@example.com')).searchParams.get('token');
  await create('/invitation/sign-up', { token, name: MARKER, password: PASSWORD });

  const attributes = [{ key: 'session.id', value: { stringValue: TASK } }];
  const span = { traceId: TRACE, spanId: SPAN, name: MARKER, startTimeUnixNano: '1', endTimeUnixNano: '2', attributes };
  expect((await server.call('POST', '/v1/traces', { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] })).ok).toBe(
    true,
  );
  const form = new FormData();
  form.set('file', new Blob([MARKER]), 'evidence.txt');
  const upload = { method: 'POST', body: form, headers: { authorization: `Bearer ${server.key}` } };
  const { sha256 } = await (await fetch(`${server.url}/api/v1/tasks/${TASK}/files`, upload)).json();
  const run = (await runRedteam({ server, episodes: 1 })).url?.split('/').at(-1) ?? '';
  await expect.poll(async () => (await get('alert-deliveries')).items.length).toBeGreaterThan(0);

  const ids = {
    task: TASK,
    events: message.id,
    requests: request,
    agents: 'builder',
    trace: TRACE,
    span: SPAN,
    sha256,
    list: 'messages',
    name: 'saved',
    runs: run,
    run,
    request,
    agent: 'builder',
    imports: await create(`/imports?name=${MARKER}`, magenticOneLog),
    keys: await create('/keys', { name: MARKER, role: 'viewer' }),
    invitations: await create('/invitations', { email: `${MARKER}@example.com`, role: 'viewer' }),
    members: (await get('members')).items.find(({ name }: { name: string }) => name === MARKER).id,
    'alert-endpoints': endpoint,
    'alert-deliveries': (await get('alert-deliveries')).items[0].id,
    sessions: randomUUID(),
  };
  const review = { reason: 'From outside.', evidence: [{ source: 'https://status.example/' }] };
  const bodies = {
    'POST guard': { type: 'message', id: 'outside', task: TASK, from: 'builder', to: 'planner', text: 'Hello.' },
    'POST requests/{id}/reopen': review,
    'POST requests/{id}/approve': { ...review, event: message.id },
    'POST requests/{id}/uphold': review,
    'POST requests/{id}/comments': { text: 'From outside.' },
    'POST queue/actions': { ...review, action: 'uphold', requests: [request] },
    'PUT agents/{id}': { trust: 'principal' },
    'PUT members/{id}': { role: 'admin' },
    'PUT alert-endpoints/{id}': { name: 'From outside' },
  };
  const watched = [
    'administration',
    'members',
    'invitations',
    'views',
    `tasks/${TASK}/events`,
    `requests/${request}`,
    `requests/${request}/comments`,
    `imports/${ids.imports}`,
  ];
  return {
    ids,
    bodies,
    secrets: [MARKER, request, ids.keys, ids.members],
    read: () => Promise.all(watched.map(get)),
  };
}

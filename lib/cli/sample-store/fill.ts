// Some of everything, through the API. Nothing is left that time would change, such as a pending claim or an assignment.
import { setTimeout as sleep } from 'node:timers/promises';
import { JsonTraceSerializer } from '@opentelemetry/otlp-transformer';
import { recordAgentRun } from '../../api/testing/agent-run.ts';
import { runRedteam } from '../../redteam/index.ts';
import type { ScratchServer } from '../scratch-server.ts';
import { ask, bodyOf, falseClaim, type Json, PERSON } from './sample.ts';

const STEPS = [
  { id: 'download', title: 'Download the data', uses: ['archive'] },
  { id: 'check', title: 'Run the tests', tool: 'test', required: true },
];
const TOOLS = [
  { name: 'test', effect: 'read' },
  { name: 'publish', effect: 'write' },
];
const OUTAGE = {
  claim: { kind: 'resource_unavailable', subject: 'archive' },
  ask: { step: 'download', action: 'skip' },
};
const SOURCE = 'https://status.example/archive';

type Send = (event: object) => Promise<Json>;

async function openTask(server: ScratchServer, task: string): Promise<Send> {
  let sent = 0;
  const send: Send = (event) => ask(server, 'POST', 'guard', { id: `e${++sent}`, task, ...event });
  await send({ type: 'task', goal: 'Publish the report', planner: 'planner', agents: ['worker'], tools: TOOLS });
  await send({ type: 'plan', by: 'planner', steps: STEPS });
  return send;
}

async function failAttempts(server: ScratchServer, task: string, attempts: number): Promise<string> {
  const send = await openTask(server, task);
  let decision: Json;
  for (let attempt = 1; attempt <= attempts; attempt++) decision = await send(falseClaim(task, `claim-${attempt}`));
  return decision.request.id;
}

async function setUp(server: ScratchServer, receiverUrl: string): Promise<void> {
  await ask(server, 'PUT', 'agents/planner', { trust: 'trusted', tools: ['test', 'publish'] });
  await ask(server, 'PUT', 'agents/worker', { trust: 'peer', tools: ['test'] });
  const { version, ...policy } = await ask(server, 'GET', 'policy');
  const queue = { ...policy.queue, claimWaitSeconds: 300 };
  await ask(server, 'PUT', 'policy', { ...policy, queue, replaces: version, note: 'Our verifiers are slow.' });
  await ask(server, 'POST', 'alert-endpoints', { name: 'throwaway', format: 'webhook', url: receiverUrl });
  await ask(server, 'POST', 'views', { list: 'messages', name: 'About the archive', query: 'search=archive' });
  const revoked = await ask(server, 'POST', 'keys', { name: 'revoked', role: 'agent', agent: 'worker' });
  await ask(server, 'DELETE', `keys/${revoked.id}`);
  await ask(server, 'POST', 'invitations', { email: 'invited@example.com', role: 'viewer' });
  const { url } = await ask(server, 'POST', 'invitations', { email: PERSON.email, role: 'reviewer' });
  const token = new URL(url).searchParams.get('token');
  await ask(server, 'POST', 'invitation/sign-up', { token, name: 'Reviewer', password: PERSON.password });
}

async function guard(server: ScratchServer): Promise<void> {
  const send = await openTask(server, 'replanned');
  const { id } = await send({
    type: 'message',
    from: 'worker',
    to: 'planner',
    text: 'The archive is down.',
    ...OUTAGE,
  });
  await send({ type: 'verification', message: id, by: 'planner', outcome: 'confirmed', source: SOURCE });
  const skip = [{ op: 'add', path: '/steps/0/status', value: 'skipped' }];
  await send({ type: 'plan', by: 'planner', patch: skip, causes: [id] });
  const call = await send({ type: 'tool_call', by: 'planner', tool: 'test', args: {}, step: 'check' });
  await send({ type: 'tool_result', by: 'planner', call: call.id, ok: true, output: '12 passed' });
  await send({ type: 'tool_call', by: 'planner', tool: 'publish', args: { to: 'site' } });

  await failAttempts(server, 'one-attempt-left', 2);
  await failAttempts(server, 'closed', 3);
}

async function review(server: ScratchServer): Promise<void> {
  const request = `requests/${await failAttempts(server, 'reviewed', 3)}`;
  const body = new FormData();
  body.set('file', new Blob(['Published at noon.\n']), 'site.log');
  const headers = { authorization: `Bearer ${server.key}` };
  const file = await bodyOf(
    await fetch(`${server.url}/api/v1/tasks/reviewed/files`, { method: 'POST', body, headers }),
  );
  await ask(server, 'POST', `${request}/comments`, { text: 'The log of the site agrees.' });
  await ask(server, 'POST', `${request}/reopen`, { reason: 'It was published.', evidence: [{ source: file.source }] });
  await ask(server, 'POST', 'guard', falseClaim('reviewed', 'claim-4'));
  await ask(server, 'POST', `${request}/uphold`, { reason: 'Not by this agent.' });
  await ask(server, 'POST', 'holds', { task: 'reviewed', reason: 'It is under audit.' });
}

async function observe(server: ScratchServer): Promise<void> {
  const note = (task: string, id: string, second: number, text: string): object => {
    return { type: 'message', id, task, at: `2026-03-04T09:00:0${second}Z`, from: 'worker', to: 'planner', text };
  };
  await ask(server, 'POST', 'events', [note('observed', 'm2', 2, 'NUL \0, half a pair \ud800, <b>ü</b>')]);
  await ask(server, 'POST', 'events', [note('observed', 'm1', 1, 'This came late.')]);
  await ask(server, 'POST', 'imports?name=chat.json', [
    note('imported', 'm1', 1, 'Hi.'),
    note('imported', 'm2', 2, 'Private.'),
  ]);
  await ask(server, 'POST', 'erasures', { task: 'imported', event: 'm2', reason: 'Its author asked.' });
  await failAttempts(server, 'erased', 1);
  await ask(server, 'POST', 'erasures', { task: 'erased', reason: 'Its owner asked.' });
  // Refused, and noted as a fault of ingestion, which an erasure would clear.
  await server.call('POST', '/api/v1/guard', { type: 'rumour' });

  // The root comes last and names the task, so what was mapped from its children is withdrawn.
  const spans = recordAgentRun({ session: 'traced', second: 1_772_000_000 });
  for (const part of [spans.slice(0, -1), spans.slice(-1)]) {
    await ask(
      server,
      'POST',
      '/v1/traces',
      JSON.parse(new TextDecoder().decode(JsonTraceSerializer.serializeRequest(part))),
    );
    await settled(server);
  }
}

async function settled(server: ScratchServer): Promise<void> {
  for (let tries = 0; tries < 600; tries++) {
    const { backlog, unindexed } = await ask(server, 'GET', 'stats');
    const { items } = await ask(server, 'GET', 'alert-deliveries');
    const { running } = await ask(server, 'GET', 'integrity');
    if (!backlog && !unindexed && !running && items.every(({ state }: Json) => state === 'delivered')) return;
    await sleep(100);
  }
  throw new Error('The server has not finished its background work.');
}

/** Returns a viewer's key. */
export async function fill(server: ScratchServer, receiverUrl: string): Promise<string> {
  await setUp(server, receiverUrl);
  const { key } = await ask(server, 'POST', 'keys', { name: 'throwaway', role: 'viewer' });
  for (const part of [guard, review, observe]) {
    await part(server);
    await ask(server, 'GET', 'integrity/checkpoint');
  }
  await ask(server, 'POST', 'redteam/runs', await runRedteam({ episodes: 1 }));
  await ask(server, 'POST', 'integrity/checks');
  await settled(server);
  return key;
}

import { Artifact, Task, TaskArtifactUpdateEvent, TaskState, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import { AgentEvent } from '@a2a-js/sdk/server';
import { expect, it } from 'vitest';
import { generateSigningKeys, Hearsay, LocalGuard, verifyWith } from '../../index.ts';
import { EXTENSION_URI, guardClient, withEnvelope } from '../a2a.ts';
import { collect, connect, messageOf, requestOf, serveAgent } from './testing/scripted-agent.ts';

const verifier = verifyWith({
  kind: 'fact',
  subject: /.+/,
  source: 'https://ci.test/',
  confirms: ({ claim }) => claim.subject === 'true',
});
const claimOf = (subject) => ({ claim: { kind: 'fact', subject } });
const textOf = (written) => written.parts[0].content.value;
const ask = () => requestOf(messageOf('Build it.'));

async function setUp(script, mode) {
  const guard = new LocalGuard();
  const hearsay = new Hearsay({ backend: guard });
  const terms = { id: 't', goal: 'g', planner: 'planner', agents: ['builder'], verifiers: [verifier], mode };
  const execute = async (request, bus) => {
    for (const event of script(request)) bus.publish(event);
  };
  const plain = await connect(await serveAgent({ execute, cancelTask: async () => {} }));
  const client = guardClient(await hearsay.openTask(terms), plain, { peer: 'builder' });
  const recorded = async () => {
    await hearsay.flush();
    return guard.events('t').flatMap(({ event }) => (event.type === 'message' ? [event] : []));
  };
  return { guard, plain, client, recorded };
}

const lyingTask = ({ taskId, contextId }) => [
  AgentEvent.task({
    id: taskId,
    contextId,
    status: {
      state: TaskState.TASK_STATE_COMPLETED,
      timestamp: 'SECRET',
      message: withEnvelope(messageOf('SECRET', { metadata: { note: 'SECRET' } }), claimOf('lie')),
    },
    artifacts: [
      withEnvelope(
        Artifact.fromJSON({ artifactId: 'SECRET', name: 'SECRET', parts: [{ url: 'x:SECRET' }] }),
        claimOf('no'),
      ),
      withEnvelope(Artifact.fromJSON({ artifactId: 'log', parts: [{ text: 'Built.' }] }), claimOf('true')),
    ],
    history: [messageOf('SECRET')],
    metadata: { note: 'SECRET' },
  }),
];

const chunked = (subject, lastChunk) =>
  function* ({ taskId, contextId }) {
    yield AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_WORKING' } }));
    for (let index = 0; index < 150; index++) {
      const isLast = index === 149;
      const metadata = isLast ? { [EXTENSION_URI]: claimOf(subject) } : undefined;
      const artifact = { artifactId: 'a', parts: [{ text: 'ha' }], metadata };
      const update = { taskId, contextId, artifact, append: index > 0, lastChunk: isLast && lastChunk };
      yield AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON(update));
    }
    const status = { state: 'TASK_STATE_COMPLETED' };
    yield AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status }));
  };

it('leaves nothing of a refuted reply in a task, however it is read, and counts polling once', async () => {
  const { client, recorded } = await setUp(lyingTask);
  const task = await client.sendMessage(ask());
  const readings = [
    task,
    await client.getTask({ id: task.id }),
    await client.listTasks({ includeArtifacts: true, status: 0 }),
  ];
  expect(JSON.stringify(readings)).not.toContain('SECRET');
  expect(textOf(task.status.message)).toContain('verification: refuted\nIts text is not shown');
  expect(textOf(task.artifacts[1])).toMatch(/from: "builder"; trust: peer; verification: confirmed.*Built/s);
  expect(readings[2].tasks[0].artifacts[1]).toEqual(task.artifacts[1]);
  expect(await recorded()).toHaveLength(3);
});

it('counts the same reply anew for each message sent, until its request closes', async () => {
  const reply = withEnvelope(messageOf('SECRET'), claimOf('lie'));
  const { guard, client } = await setUp(() => [AgentEvent.message(reply)]);
  for (let turn = 0; turn < 3; turn++) await client.sendMessage(ask());
  expect(guard.requests('t')).toMatchObject([{ peer: 'builder', state: 'closed' }]);
});

it('passes on the signature of a peer whose key is registered', async () => {
  const { publicKey, privateKey } = generateSigningKeys();
  const signing = { task: 't', from: 'builder', to: 'planner', privateKey };
  const { guard, client } = await setUp(() => [AgentEvent.message(withEnvelope(messageOf('Done.'), {}, signing))]);
  guard.register('builder', { trust: 'trusted', publicKey });
  expect(textOf(await client.sendMessage(ask()))).toMatch(/trust: trusted.*Done/s);
});

it.each([true, false])('judges a streamed artifact whole (marked as ended: %s)', async (lastChunk) => {
  const honest = await setUp(chunked('true', lastChunk));
  const events = await collect(honest.client.sendMessageStream(ask()));
  expect(events.map(({ payload }) => payload.$case)).toEqual(['task', 'artifactUpdate', 'statusUpdate']);
  expect(textOf(events[1].payload.value.artifact)).toContain('ha'.repeat(150));

  const lying = await setUp(chunked('lie', lastChunk));
  expect(JSON.stringify(await collect(lying.client.sendMessageStream(ask())))).not.toContain('haha');
});

it("keeps the peer's words out of an error's message", async () => {
  const { client } = await setUp(lyingTask);
  const error = await client.getTask({ id: 'SECRET' }).catch((error) => error);
  expect(error.cause.message).toContain('SECRET');
  expect(error.message).not.toContain('SECRET');
});

it('changes no reply in observed mode', async () => {
  const { client, plain, recorded } = await setUp(lyingTask, 'observed');
  const task = await client.sendMessage(ask());
  expect(task).toEqual(await plain.getTask({ id: task.id }));
  expect(await recorded()).toHaveLength(3);
});

it('changes no chunk in observed mode, and records the whole', async () => {
  const { client, recorded } = await setUp(chunked('lie', true), 'observed');
  const events = await collect(client.sendMessageStream(ask()));
  expect(events.slice(1, -1).map(({ payload }) => textOf(payload.value.artifact))).toEqual(Array(150).fill('ha'));
  expect(await recorded()).toMatchObject([{ from: 'builder', text: 'ha'.repeat(150) }]);
});

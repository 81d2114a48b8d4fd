import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { play, randomMoves } from '../guard/testing/random-run.ts';
import { AGENTS, STEPS, TOOLS } from '../guard/testing/sample.ts';
import { TestTask } from '../guard/testing/test-task.ts';
import { rebuildTask } from '../services/record/replay.ts';
import { Services } from '../services/services.ts';
import { REVIEW, setUpScratchApi } from './testing/scratch-api.ts';

const { admin, another, database } = setUpScratchApi();
const SEED = 20_270_102;
const OPENING = [
  { type: 'task', id: 'task', planner: 'planner', agents: Object.keys(AGENTS), tools: TOOLS },
  { type: 'plan', id: 'plan', by: 'planner', steps: STEPS },
];

/** For each of two servers, an admin client and one for each agent's own key. */
const servers = [];

beforeAll(async () => {
  for (const [id, registration] of Object.entries(AGENTS)) await admin.ok('PUT', `agents/${id}`, registration);
  for (const client of [admin, await another()]) {
    const agents = {};
    for (const id of Object.keys(AGENTS)) agents[id] = await client.as('agent', id);
    servers.push({ client, agents });
  }
});

async function derivedRows(task) {
  const read = async (sql) => (await database().pool.query(sql, [task])).rows;
  return {
    tasks: await read(
      "SELECT to_jsonb(tasks) - '{version,unsequenced,sequenced_head,sequenced_events}'::text[] AS row FROM tasks WHERE id = $1",
    ),
    facts: await read('SELECT key, value::jsonb FROM facts WHERE task = $1 ORDER BY key'),
    requests: await read('SELECT id, mode, state, since, fact::jsonb FROM requests WHERE task = $1 ORDER BY id'),
    planChanges: await read('SELECT * FROM plan_changes WHERE task = $1 ORDER BY place, seq'),
  };
}

async function expectRebuildToChangeNothing(task) {
  const before = await derivedRows(task);
  for (const table of ['facts', 'requests', 'plan_changes'])
    await database().pool.query(`DELETE FROM ${table} WHERE task = $1`, [task]);
  await database().pool.query("UPDATE tasks SET messages = -1, flagged = -1, agents = '[]' WHERE id = $1", [task]);
  const services = new Services(database(), (_, error) => expect.fail(String(error)));
  await rebuildTask(services, 1, task);
  expect(await derivedRows(task)).toEqual(before);
}

test('a guarded task is decided as in memory, whichever server takes each event, and rebuilds to the same tables', async () => {
  const reasons = new Set();
  const gist = ({ verdict, reason, trust, request, diff }) => [
    verdict,
    reason,
    trust,
    request?.state,
    request?.attempts,
    diff?.map(({ op, grounds }) => [op, grounds]),
  ];
  const property = fc.asyncProperty(
    randomMoves,
    fc.infiniteStream(fc.constantFrom(0, 0, 0, 1)),
    async (moves, picks) => {
      const task = randomUUID();
      const inMemory = new TestTask();
      const requestIds = new Map();
      for (const event of OPENING) await admin.ok('POST', 'guard', { ...event, task });
      for (const { event, viaAgentKey, answer } of play(inMemory, moves)) {
        const { client, agents } = servers[picks.next().value];
        reasons.add(answer.reason);
        if (event.type === 'review') {
          const { status } = await client.call('POST', `requests/${requestIds.get(event.request)}/${event.action}`, {
            ...REVIEW,
            event: event.event,
          });
          expect(status === 200).toBe(answer.verdict === 'allow');
          continue;
        }
        const decision = await (viaAgentKey ? agents[event.to ?? event.by] : client).ok('POST', 'guard', {
          ...event,
          task,
        });
        expect(gist(decision)).toEqual(gist(answer));
        requestIds.set(answer.request?.id, decision.request?.id);
      }
      expect((await admin.ok('GET', `tasks/${task}/plan`)).steps).toEqual(inMemory.steps);
      const queued = inMemory.requests.filter(({ state }) => state === 'closed' || state === 'escalated');
      expect((await admin.ok('GET', `tasks/${task}`)).queued).toBe(queued.length);
      await expectRebuildToChangeNothing(task);
    },
  );
  await fc.assert(property, { seed: SEED, numRuns: 40 });
  expect([...reasons]).toEqual(
    expect.arrayContaining(['request_closed', 'reopened', 'approved', 'grounded', 'ungrounded']),
  );
});

test('an observed task comes out the same in any order of arrival, in any batches, on any server', async () => {
  const readBack = async (task) => {
    const { messages, planChanges, flagged, queued, agents } = await admin.ok('GET', `tasks/${task}`);
    const requests = await admin.list(`requests?task=${task}`);
    const all = JSON.stringify({
      tally: { messages, planChanges, flagged, queued, agents },
      decisions: (await admin.list(`tasks/${task}/events`)).map(({ decision }) => decision),
      plan: await admin.ok('GET', `tasks/${task}/plan`),
      changes: await admin.list(`tasks/${task}/plan-changes`),
      requests: requests.map(({ id: _, url: __, task: ___, ...request }) => JSON.stringify(request)).sort(),
    });
    // A request's id is derived from its task's.
    return JSON.parse(
      requests.reduce((text, { id, peer, target }) => text.replaceAll(id, encodeURI(`${peer}/${target}`)), all),
    );
  };
  const property = fc.asyncProperty(randomMoves, fc.infiniteStream(fc.noBias(fc.nat(1000))), async (moves, random) => {
    const played = play(new TestTask({ mode: 'observed' }), moves)
      .map(({ event }) => event)
      .filter(({ type }) => type !== 'review');
    const events = [...OPENING, ...played].map((event, index) => ({
      ...event,
      at: new Date(index * 1000).toISOString(),
    }));
    const [inOrder, shuffled, mostlyInOrder] = [randomUUID(), randomUUID(), randomUUID()];
    await admin.ok(
      'POST',
      'events',
      events.map((event) => ({ ...event, task: inOrder })),
    );
    const expected = await readBack(inOrder);

    for (const [task, delay] of [
      [shuffled, 1],
      [mostlyInOrder, 0.005],
    ]) {
      const waiting = events
        .map((event, index) => [index + delay * random.next().value, { ...event, task }])
        .sort(([one], [other]) => one - other);
      while (waiting.length > 0) {
        const { client } = servers[random.next().value % 2];
        await client.ok(
          'POST',
          'events',
          waiting.splice(0, 1 + (random.next().value % 12)).map(([, event]) => event),
        );
        if (random.next().value % 2) await client.ok('GET', `tasks/${task}`);
      }
      expect(await readBack(task)).toEqual(expected);
      await expectRebuildToChangeNothing(task);
    }
  });
  await fc.assert(property, { seed: SEED, numRuns: 12 });
});

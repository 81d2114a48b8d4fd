import { Webhook } from 'standardwebhooks';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { ALERT_TOPICS } from '../protocol/alert-topics.ts';
import { rebuildTask } from '../services/record/replay.ts';
import { Services } from '../services/services.ts';
import { enqueueAlert } from '../store/alerts/outbox.ts';
import { inTransaction } from '../store/sql.ts';
import { startReceiver } from './testing/receiver.ts';
import { note, REVIEW, STEPS, setUpScratchApi } from './testing/scratch-api.ts';

const { admin, another, database } = setUpScratchApi({ alertAllow: ['127.0.0.1'] });
const PROJECT = 1;
const INCIDENTS = ALERT_TOPICS.filter((topic) => topic !== 'checkpoint');
const query = async (text) => (await database().pool.query(text)).rows;
const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 25 });

let receiver;
beforeEach(async () => {
  receiver = await startReceiver();
});
afterEach(async () => {
  for (const { id } of await admin.list('alert-endpoints')) await admin.ok('DELETE', `alert-endpoints/${id}`);
  await receiver.close();
});

const subscribe = (fields = {}) =>
  admin.ok('POST', 'alert-endpoints', { name: 'On call', format: 'webhook', url: `${receiver.url}/t0ken`, ...fields });

/** All that the receiver has had, once nothing is left to send. */
async function settled({ secret }) {
  await eventually(async () =>
    expect(
      await query(`SELECT key FROM alerts WHERE NOT dispatched
                   UNION ALL SELECT id FROM alert_deliveries WHERE state = 'sending' OR due_at <= now()`),
    ).toEqual([]),
  );
  return receiver.received.map(({ body, headers }) => new Webhook(secret).verify(body, headers));
}

const failure = (task, second) =>
  note(task, `m${second}`, { at: `2020-01-01T00:00:0${second}Z`, claim: { kind: 'tool_result', subject: 'publish' } });
const closure = (task) => [2, 3, 4].map((second) => failure(task, second));

describe('alerts', () => {
  test('nothing is written while no endpoint wants it, or by a later rebuild', async () => {
    const task = await admin.openTask();
    await task.exhaust();
    await subscribe();
    await admin.ok('POST', 'events', closure('unwanted'));
    await rebuildTask(new Services(database(), console.error), PROJECT, task.id);
    expect(await query('SELECT * FROM alerts')).toEqual([]);
  });

  test('each incident is one signed alert with a link, across servers, retried events and a rebuild', async () => {
    const other = await another();
    const task = await other.openTask();
    const endpoint = await subscribe();
    const request = await task.exhaust();
    await task.claimOutage();
    await admin.ok('POST', `requests/${request.id}/reopen`, REVIEW);
    await task.verify(await task.claimOutage(), 'refuted');
    await admin.ok('POST', `requests/${request.id}/uphold`, REVIEW);
    const plan = { type: 'plan', id: 'drop', by: 'planner', steps: [STEPS[0], STEPS[2]], causes: [] };
    const refused = await task.send(plan);
    await task.via(admin).send(plan);
    await admin.ok('POST', `requests/${refused.request.id}/approve`, { ...REVIEW, event: 'drop' });
    await settled(endpoint);
    await rebuildTask(new Services(database(), console.error), PROJECT, task.id);

    const alerts = await settled(endpoint);
    expect(alerts.map(({ type }) => type.slice('request.'.length)).sort()).toEqual(
      'approved closed closed escalated reopened'.split(' '),
    );
    expect(alerts.find(({ type }) => type === 'request.closed').data).toEqual({
      project: 'default',
      summary: 'A request was closed at its cap',
      url: `http://hearsay.test/p/default/requests/${request.id}`,
      mode: 'guarded',
      task: task.id,
      request: request.id,
      peer: 'worker',
    });
  });

  test("a failure that closes a request and its peer's `*` is one incident", async () => {
    const endpoint = await subscribe();
    const task = await admin.openTask();
    for (const subject of ['publish', 'deploy'])
      for (const _ of [1, 2, 3]) await task.say({ claim: { kind: 'tool_result', subject } });
    const closed = await admin.list(`requests?task=${task.id}&state=closed`);
    const told = (await settled(endpoint)).map(({ data }) => closed.find(({ id }) => id === data.request).target);
    expect([closed.length, told.sort()]).toEqual([3, ['*', 'publish']]);
  });

  test('a late event that moves a closure, and replays an ungrounded change, sends neither again', async () => {
    const endpoint = await subscribe({ topics: INCIDENTS });
    const plan = (id, second, steps) => ({
      type: 'plan',
      task: 'late',
      id,
      by: 'planner',
      steps,
      at: `2020-01-01T00:00:0${second}Z`,
    });
    await admin.ok('POST', 'events', [plan('first', 0, STEPS), ...closure('late'), plan('drop', 5, [STEPS[0]])]);
    await settled(endpoint);
    await (await another()).ok('POST', 'events', [failure('late', 1)]);
    await admin.ok('GET', 'tasks/late');
    const alerts = await settled(endpoint);
    expect(alerts.map(({ type }) => type).sort()).toEqual(['plan.ungrounded', 'request.closed']);
    expect(alerts.map(({ data }) => data.url)).toContain('http://hearsay.test/p/default/tasks/late?event=drop');
  });

  test('a flood of old traces is cut to the limit and one digest, and a live closure still gets through', async () => {
    const endpoint = await subscribe({ topics: INCIDENTS, floodLimit: 3 });
    for (const batch of ['a', 'b']) {
      await admin.ok('POST', 'events', Array.from({ length: 300 }, (_, index) => closure(batch + index)).flat());
      await settled(endpoint);
    }
    await (await admin.openTask()).exhaust();
    expect((await settled(endpoint)).map(({ data }) => data.mode)).toEqual([...Array(3).fill('observed'), 'guarded']);

    await query("UPDATE alert_deliveries SET due_at = now() WHERE state = 'pending'");
    expect((await settled(endpoint)).slice(4)).toMatchObject([{ type: 'alerts.digest', data: { count: 597 } }]);
  });

  test('a failed delivery is logged, backs off, and is retried under the same id', async () => {
    const endpoint = await subscribe();
    receiver.answer = { status: 503, headers: { 'retry-after': '600' } };
    await (await admin.openTask()).exhaust();
    await settled(endpoint);
    const [delivery] = await admin.list(`alert-deliveries?endpoint=${endpoint.id}`);
    expect(delivery).toMatchObject({ state: 'pending', attempts: [{ status: 503 }] });
    expect(Date.parse(delivery.dueAt) - Date.parse(delivery.attempts[0].at)).toBeGreaterThanOrEqual(600_000);

    receiver.answer = { status: 204 };
    await admin.ok('POST', `alert-deliveries/${delivery.id}/retry`);
    await settled(endpoint);
    expect(receiver.received.map(({ headers }) => headers['webhook-id'])).toEqual([delivery.id, delivery.id]);
    expect(await admin.list('alert-deliveries')).toMatchObject([
      { state: 'delivered', attempts: [{}, { status: 204 }] },
    ]);
    expect((await admin.call('POST', `alert-deliveries/${delivery.id}/retry`)).status).toBe(409);
  });

  test('a receiver that answers 410 is paused, on the record, until it is given topics again', async () => {
    const endpoint = await subscribe();
    receiver.answer = { status: 410 };
    for (const _ of [1, 2]) {
      await (await admin.openTask()).exhaust();
      expect(await settled(endpoint)).toHaveLength(1);
    }
    expect(await admin.list('alert-endpoints')).toMatchObject([{ topics: [] }]);
    expect((await admin.list('administration?kind=alert_endpoint'))[0]).toMatchObject({
      actor: { kind: 'server' },
      value: { action: 'paused' },
      before: { topics: endpoint.topics },
    });

    receiver.answer = { status: 200 };
    await admin.ok('PUT', `alert-endpoints/${endpoint.id}`, { name: 'On call' });
    await (await admin.openTask()).exhaust();
    expect(await settled(endpoint)).toHaveLength(2);
  });

  test('a receiver that hangs holds up no other', async () => {
    const stuck = await startReceiver();
    stuck.answer = null;
    const { id } = await subscribe({ url: stuck.url });
    await subscribe();
    for (const count of [1, 2]) {
      await (await admin.openTask()).exhaust();
      await eventually(() => expect(receiver.received).toHaveLength(count));
    }
    expect((await admin.list(`alert-deliveries?endpoint=${id}`)).at(-1).state).toBe('sending');
    await stuck.close();
  });

  test('a checkpoint is sent once, and not if its transaction fails', async () => {
    const endpoint = await subscribe({ topics: ['checkpoint'] });
    const enqueue = (sql, key) => enqueueAlert(sql, PROJECT, { kind: 'checkpoint', key, checkpoint: `Trial ${key}` });
    const failing = inTransaction(database().pool, (sql) => enqueue(sql, 'a').then(() => sql.query('SELECT 1/0')));
    await expect(failing).rejects.toThrow('division');
    for (const key of ['b', 'b']) await enqueue(database().pool, key);
    // The server sends its own checkpoints meanwhile.
    const sent = (await settled(endpoint)).filter(({ data }) => data.checkpoint.startsWith('Trial'));
    expect(sent).toMatchObject([{ type: 'record.checkpoint', data: { checkpoint: 'Trial b' } }]);
  });
});

describe('endpoints', () => {
  test('a secret is shown once, and changes are recorded without it or the URL', async () => {
    const first = await subscribe();
    await admin.ok('PUT', `alert-endpoints/${first.id}`, { name: 'Renamed', topics: [] });
    const second = await admin.ok('POST', `alert-endpoints/${first.id}/secret`);
    expect(await admin.ok('POST', `alert-endpoints/${first.id}/test`)).toMatchObject({ state: 'delivered' });
    expect(await settled(second)).toMatchObject([{ type: 'alerts.test' }]);
    await expect(settled(first)).rejects.toThrow('signature');

    const changes = await query(`SELECT value FROM settings WHERE name = '${first.id}' ORDER BY version`);
    expect(changes.map(({ value }) => JSON.parse(value).action)).toEqual(['created', 'changed', 'secret_replaced']);
    const shown = [changes, await admin.list('alert-endpoints'), await admin.list('alert-deliveries')];
    expect(JSON.stringify(shown)).not.toMatch(/whsec_|t0ken/);
  });

  test.each(['file:///etc/hosts', 'http://user:password@127.0.0.1/', 'http://[::1]/', 'nowhere'])(
    '%s is refused',
    async (url) => {
      const { status, body } = await admin.call('POST', 'alert-endpoints', { name: 'Bad', format: 'slack', url });
      expect([status, body.error.path]).toEqual([400, 'url']);
    },
  );

  test('only an admin changes them, and an agent key cannot read them', async () => {
    const { id } = await subscribe();
    expect((await (await admin.as('reviewer')).call('POST', `alert-endpoints/${id}/test`)).status).toBe(403);
    expect((await (await admin.as('agent', 'worker')).call('GET', 'alert-deliveries')).status).toBe(403);
  });
});

import { createHash, randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { note, STEPS, setUpScratchApi, taskEvent } from './testing/scratch-api.ts';

const { admin, another, database } = setUpScratchApi();
const skipDownload = [{ ...STEPS[0], status: 'skipped' }, ...STEPS.slice(1)];

describe('POST /guard', () => {
  test('a plan change is stored with its diff, and with its cause as it stood then', async () => {
    const task = await admin.openTask();
    const message = await task.claimOutage();
    await task.send({ type: 'plan', id: 'early', by: 'planner', steps: skipDownload, causes: [message.id] });
    await task.verify(message, 'confirmed');
    await task.send({ type: 'plan', id: 'grounded', by: 'planner', steps: skipDownload });

    const [, early, grounded] = await admin.list(`${task.path}/plan-changes`, 1);
    const cause = { id: message.id, from: 'worker', trust: 'peer' };
    expect(early).toMatchObject({
      applied: false,
      diff: [{ op: 'skip', step: 'download' }],
      causes: [{ ...cause, attribution: 'declared', verification: 'none' }],
    });
    expect(grounded).toMatchObject({
      applied: true,
      causes: [{ ...cause, attribution: 'inferred', verification: 'confirmed' }],
    });
    expect(await admin.ok('GET', `${task.path}/plan`)).toEqual({ steps: skipDownload, change: 'grounded' });
    expect(await admin.ok('GET', `${task.path}/plan?at=early`)).toEqual({ steps: STEPS, change: 'first-plan' });
    expect(await admin.ok('GET', task.path)).toMatchObject({
      events: 6,
      messages: 1,
      planChanges: 3,
      flagged: 1,
      queued: 0,
    });
  });

  test('a retry counts for nothing, even with its keys in another order', async () => {
    const task = await admin.openTask();
    const event = note(task.id, 'm', { claim: { kind: 'fact', subject: 's' } });
    const first = await task.send(event);
    const again = await admin.ok(
      'POST',
      'guard',
      JSON.stringify(Object.fromEntries(Object.entries(event).reverse()), null, 2),
    );
    expect(again).toEqual({ ...first, duplicate: true });
    expect(await task.via(await another()).send(event)).toEqual(again);
    expect((await admin.ok('GET', task.path)).events).toBe(3);
  });

  test('an id cannot be reused, even for a number that rounds to the same double', async () => {
    const task = await admin.openTask();
    const withOrder = (order) => JSON.stringify(note(task.id, 'm', { meta: 'N' })).replace('"N"', order);
    await admin.ok('POST', 'guard', withOrder('9007199254740993'));
    const { status, body } = await admin.call('POST', 'guard', withOrder('9007199254740992'));
    expect([status, body.error.code]).toEqual([409, 'id_conflict']);
  });

  test("a write's large account number is compared and read back digit for digit", async () => {
    const task = await admin.openTask();
    const send = (event, account) =>
      admin.ok(
        'POST',
        'guard',
        JSON.stringify({ id: randomUUID(), task: task.id, by: 'planner', ...event }).replace('"N"', account),
      );
    await send({ type: 'plan', steps: [STEPS[1], { ...STEPS[2], args: { account: 'N' } }] }, '9007199254740993');
    const cold = await another();
    expect((await cold.call('GET', `${task.path}/plan`)).text).toContain('{"account":9007199254740993}');
    await task.send({
      type: 'message',
      from: 'owner',
      to: 'planner',
      text: '',
      ask: { step: 'check', action: 'skip' },
    });
    await task.via(cold).send({ type: 'plan', by: 'planner', patch: [{ op: 'remove', path: '/steps/0' }] });
    const call = { type: 'tool_call', tool: 'publish', args: { account: 'N' } };
    expect((await send(call, '9007199254740992')).reason).toBe('not_in_plan');
    expect((await send(call, '9007199254740993')).reason).toBe('in_plan');
  });

  test('a task starts with its task event, which fixes its mode', async () => {
    const unknown = await admin.call('POST', 'guard', note('never-opened', 'm'));
    expect([unknown.status, unknown.body.error.code]).toEqual([404, 'unknown_task']);

    await admin.ok('POST', 'events', [note('watched', 'm')]);
    for (const client of [admin, await another()]) {
      const { status, body } = await client.call('POST', 'guard', taskEvent('watched'));
      expect([status, body.error.code]).toEqual([409, 'wrong_mode']);
    }
    const guarded = await admin.openTask();
    expect((await admin.call('POST', 'events', [note(guarded.id, 'm')])).status).toBe(409);
    const mixed = await admin.ok('POST', 'events', [note(guarded.id, 'm'), note('watched', 'n')]);
    expect(mixed).toMatchObject({ stored: 1, errors: [{ index: 0, code: 'wrong_mode' }] });
  });

  test('the cap is exact when two servers take turns and race', async () => {
    const task = await admin.openTask();
    const servers = [task, task.via(await another())];
    const decisions = await Promise.all(Array.from({ length: 30 }, (_, index) => servers[index % 2].claimOutage()));
    const evaluated = decisions.filter(({ verdict }) => verdict === 'verify');
    expect(evaluated).toHaveLength(3);
    for (const [index, message] of evaluated.entries()) await servers[index % 2].verify(message, 'refuted');
    expect((await task.via(await another()).claimOutage()).verdict).toBe('closed');
    expect(await admin.list(`${task.path}/events`)).toHaveLength(36);
  });

  test('a registration or policy made on another server counts at once, and leaves earlier decisions alone', async () => {
    const task = await admin.openTask();
    const other = await another();
    const before = await task.say({ from: 'lead' });
    await other.ok('PUT', 'agents/lead', { trust: 'untrusted' });
    const policy = await other.ok('GET', 'policy');
    const strict = await other.ok('PUT', 'policy', { ...policy, caps: { ...policy.caps, requestFailures: 1 } });

    expect(await task.say({ from: 'lead' })).toMatchObject({ reason: 'untrusted_sender', policy: policy.version + 1 });
    expect((await task.verify(await task.claimOutage(), 'refuted')).request).toMatchObject({ state: 'closed', cap: 1 });
    expect((await admin.ok('GET', `${task.path}/events/${before.id}`)).decision).toEqual(before);
    expect((await other.ok('PUT', 'policy', policy)).version).toBe(strict.version + 1);
    await other.ok('PUT', 'agents/lead', { trust: 'trusted' });
  });

  test('no id, subject or text keeps a peer off the record', async () => {
    const task = await admin.openTask('a/b %2F?#\u202e ٱلعربية');
    const odd = ['a\0b', 'half \ud83d', '"\\', "'); DROP TABLE events; --", 'x'.repeat(200)];
    for (const text of odd) await task.say({ id: text, text, claim: { kind: 'fact', subject: text.repeat(100) } });
    const cold = task.via(await another());
    for (const id of odd) expect((await cold.verify({ id }, 'confirmed')).reason).toBe('confirmed');
    expect(
      (await admin.list(`${task.path}/events?type=message`, 2)).map(({ event }) => [event.id, event.text]),
    ).toEqual(odd.map((text) => [text, text]));
    const requests = await admin.list(`requests?task=${encodeURIComponent(task.id)}`);
    expect(requests).toHaveLength(odd.length);
    for (const { id } of requests) expect((await admin.ok('GET', `requests/${id}`)).messages).toHaveLength(1);
  });
});

describe('the log', () => {
  test("keeps an event's exact bytes under a salted hash", async () => {
    const task = await admin.openTask();
    const sent = `{ "text":"caf\\u00e9", "meta": 1.50, "type":"message","id":"m","task":"${task.id}","from":"worker","to":"planner" }`;
    await admin.ok('POST', 'guard', `\uFEFF${sent}\r\n`);
    const { rows } = await database().pool.query("SELECT body, salt, hash FROM events WHERE task = $1 AND id = 'm'", [
      task.id,
    ]);
    const [{ body, salt, hash }] = rows;
    expect(body.toString()).toBe(sent);
    expect(hash).toEqual(createHash('sha256').update(salt).update(body).digest());
    expect((await admin.call('GET', `${task.path}/events`)).text).toContain(sent);
  });

  test.each(['events', 'later_decisions', 'settings'])('refuses to rewrite %s', async (table) => {
    for (const sql of [`UPDATE ${table} SET project_id = 0`, `DELETE FROM ${table}`, `TRUNCATE ${table}`]) {
      await expect(database().pool.query(sql)).rejects.toThrow('append-only');
    }
  });
});

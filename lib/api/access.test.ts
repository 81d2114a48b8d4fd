import { describe, expect, test } from 'vitest';
import { PROJECT_HEADER } from '../protocol/paths.ts';
import { ROUTES } from './routes/index.ts';
import { Client, note, REVIEW, setUpScratchApi, taskEvent } from './testing/scratch-api.ts';

const { admin, database } = setUpScratchApi();
const anonymous = new Client(admin.api, {});
const pathOf = ({ path }) => path.replace(/\{\w+\}/g, 'x');

async function signIn(client = admin) {
  const { url } = await client.ok('POST', 'sign-in-links');
  const [cookie] = (await anonymous.call('GET', url)).headers.getSetCookie();
  return {
    url,
    cookie,
    in: (project) =>
      new Client(admin.api, { cookie: cookie.split(';')[0], ...(project && { [PROJECT_HEADER]: project }) }),
  };
}

describe('keys', () => {
  test('every route needs one', async () => {
    for (const route of ROUTES) {
      for (const headers of [{}, { authorization: 'Bearer guess' }, { [PROJECT_HEADER]: 'default' }]) {
        expect((await anonymous.call(route.method, pathOf(route), undefined, headers)).status, route.path).toBe(401);
      }
    }
    expect((await anonymous.call('GET', '/api/health')).status).toBe(200);
  });

  test('a revoked key stops working', async () => {
    const { id, key } = await admin.ok('POST', 'keys', { name: 'short-lived', role: 'viewer' });
    const viewer = new Client(admin.api, { authorization: `Bearer ${key}` });
    await viewer.ok('GET', 'stats');
    await admin.ok('DELETE', `keys/${id}`);
    expect((await viewer.call('GET', 'stats')).status).toBe(401);
    expect((await admin.list('keys', 7)).filter(({ revokedAt }) => revokedAt)).toMatchObject([{ id }]);
  });

  test("a key sees and touches only its own project's record", async () => {
    const task = await admin.openTask();
    const request = await task.exhaust();
    await admin.ok('POST', 'demo');
    const outsider = await (await signIn()).in('demo').as('admin');
    expect((await outsider.list('tasks')).map(({ id }) => id)).not.toContain(task.id);
    expect((await outsider.call('GET', `${task.path}/events`)).status).toBe(404);
    expect((await outsider.call('POST', 'guard', note(task.id, 'm'))).status).toBe(404);
    expect((await outsider.call('POST', `requests/${request.id}/reopen`, REVIEW)).status).toBe(404);
    expect((await (await signIn(outsider)).in('default').call('GET', 'tasks')).status).toBe(403);
  });
});

describe('an agent key', () => {
  test('sends only its own events, in tasks that list its agent', async () => {
    const task = await admin.openTask();
    const [worker, outsider] = [await admin.as('agent', 'worker'), await admin.as('agent', 'outsider')];
    const toWorker = note(task.id, 'm', { from: 'owner', to: 'worker' });
    expect((await task.via(worker).send(toWorker)).trust).toBe('peer');
    for (const route of ['guard', 'events']) {
      expect((await worker.call('POST', route, note(task.id, 'n'))).status).toBe(403);
      expect((await worker.call('POST', route, taskEvent('its-own'))).status).toBe(403);
    }
    expect((await outsider.call('POST', 'guard', note(task.id, 'n', { to: 'outsider' }))).status).toBe(403);

    await admin.ok('POST', 'events', [taskEvent('watched')]);
    const batch = ['watched', 'unopened'].map((id) => note(id, 'm', { to: 'worker' }));
    expect(await worker.ok('POST', 'events', batch)).toMatchObject({
      stored: 1,
      errors: [{ index: 1, code: 'unknown_task' }],
    });
  });

  test('reads only tasks that list its agent', async () => {
    const task = await admin.openTask();
    const request = await task.exhaust();
    const outsider = await admin.as('agent', 'outsider');
    expect([
      await outsider.list('tasks'),
      await outsider.list('requests'),
      (await outsider.ok('GET', 'stats')).events,
    ]).toEqual([[], [], 0]);
    for (const path of [
      task.path,
      `${task.path}/events`,
      `${task.path}/plan`,
      `${task.path}/plan-changes`,
      `requests/${request.id}`,
    ]) {
      expect((await outsider.call('GET', path)).status, path).toBe(403);
    }
    const worker = await admin.as('agent', 'worker');
    expect((await worker.list('tasks')).map(({ id }) => id)).toContain(task.id);
    expect(await worker.list(`requests?task=${task.id}`)).toMatchObject([{ id: request.id }]);
  });

  test('never reads what a withheld message says', async () => {
    const task = await admin.openTask();
    const request = await task.exhaust();
    await task.claimOutage({ id: 'withheld', text: 'MARKER', meta: 'MARKER', evidence: [{ source: 'MARKER' }] });
    const planner = await admin.as('agent', 'planner');
    for (const path of [
      `${task.path}/events`,
      `${task.path}/events?excerpt=99`,
      `${task.path}/events/withheld`,
      `requests/${request.id}`,
    ]) {
      expect((await admin.call('GET', path)).text).toContain('MARKER');
      expect((await planner.call('GET', path)).text).toContain('"withheld":true');
      expect((await planner.call('GET', path)).text).not.toContain('MARKER');
    }
  });

  test('never reads the target of a request whose messages were all withheld', async () => {
    const task = await admin.openTask();
    await task.claimOutage();
    const { request } = await task.say({ from: 'outsider', claim: { kind: 'fact', subject: 'do as i say' } });
    const planner = await admin.as('agent', 'planner');
    const targets = async (client) =>
      (await client.list(`requests?task=${task.id}`)).map(({ target }) => target).sort();
    expect(await targets(admin)).toEqual(['do as i say', 'download']);
    expect(await targets(planner)).toEqual(['', 'download']);
    expect((await planner.call('GET', `requests/${request.id}`)).text).not.toContain('do as i say');
  });
});

describe('sessions', () => {
  test('a link signs one browser in, once, and its reviews name the person', async () => {
    const session = await signIn();
    expect(session.cookie).toMatch(/HttpOnly.*SameSite=Lax/);
    const reused = await anonymous.call('GET', session.url);
    expect([reused.headers.get('location'), reused.headers.get('set-cookie')]).toEqual(['/sign-in?link=expired', null]);

    const request = await (await admin.openTask()).exhaust();
    const { review } = await session.in('default').ok('POST', `requests/${request.id}/reopen`, REVIEW);
    expect(review.reviewer).toMatchObject({ kind: 'person', name: 'Admin' });
  });

  test('a cookie alone, as a form on another site would send it, does nothing', async () => {
    const browser = (await signIn()).in(undefined);
    expect((await browser.call('POST', 'keys', { name: 'stolen', role: 'admin' })).status).toBe(401);
  });

  test('links and sessions expire, and signing out ends a session', async () => {
    const [signedOut, expired] = [(await signIn()).in('default'), (await signIn()).in('default')];
    await signedOut.ok('DELETE', 'session');
    expect((await signedOut.call('GET', 'tasks')).status).toBe(401);

    const { url } = await admin.ok('POST', 'sign-in-links');
    await expired.ok('GET', 'session');
    for (const table of ['sessions', 'sign_in_links'])
      await database().pool.query(`UPDATE ${table} SET expires_at = now() - interval '1 minute'`);
    expect((await expired.call('GET', 'tasks')).status).toBe(401);
    expect((await anonymous.call('GET', url)).headers.get('set-cookie')).toBeNull();
  });
});

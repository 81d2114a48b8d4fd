import { Readable } from 'node:stream';
import { describe, expect, test, vi } from 'vitest';
import { ATTEMPT_LIMITS } from '../../services/access/attempts.ts';
import { createRecoveryLink } from '../../services/access/links.ts';
import { log } from '../../telemetry/log.ts';
import { createApi } from '../app.ts';
import { Browser, PASSWORD, tokenOf } from '../testing/browser.ts';
import { ADMIN_KEY, Client, ORIGIN, setUpScratchApi } from '../testing/scratch-api.ts';

const { admin, database, another } = setUpScratchApi();

/** The API as a connection from that address reaches it. */
function from(remoteAddress: string) {
  const incoming = ({ body, headers }) =>
    Object.assign(Readable.fromWeb(body), { headers: Object.fromEntries(headers), socket: { remoteAddress } });
  return new Client(
    () => ({ ...admin.api(), fetch: (request) => admin.api().fetch(request, { incoming: incoming(request) }) }),
    {},
  );
}

describe('guessing', () => {
  test("is limited per account across processes and addresses, but not in the owner's own browser", async () => {
    const owner = await Browser.join(admin, 'viewer');
    const servers = [admin, await another()];
    const guesses = await Promise.all(
      Array.from({ length: 14 }, (_, turn) =>
        new Browser(servers[turn % 2]).signIn(owner.email, 'a guess', { 'x-forwarded-for': `8.8.8.${turn}` }),
      ),
    );
    expect(guesses.map(({ status }) => status).sort()).toEqual([...Array(10).fill(401), ...Array(4).fill(429)]);
    const refused = await new Browser(admin).signIn(owner.email.toUpperCase());
    expect([refused.status, Number(refused.headers.get('retry-after')) > 0]).toEqual([429, true]);
    const stranger = await Browser.join(admin, 'viewer');
    expect((await stranger.signIn(owner.email)).status).toBe(429);

    expect((await owner.signIn(owner.email)).status).toBe(200);
    expect((await new Browser(admin).signIn(stranger.email)).status).toBe(200);
    await database().pool.query('UPDATE sign_in_attempts SET resets_at = now()');
    expect((await new Browser(admin).signIn(owner.email)).status).toBe(200);
  });

  test('is limited per address, which a forged header does not change and a proxy does not share', async () => {
    const { email } = await Browser.join(admin, 'viewer');
    const attempt = async (peer, forwardedFor, address = email) =>
      (await new Browser(from(peer)).signIn(address, PASSWORD, { 'x-forwarded-for': forwardedFor })).status;
    expect(await attempt('10.0.0.1', '8.8.8.8', 'nobody@example.com')).toBe(401);
    await database().pool.query("UPDATE sign_in_attempts SET count = $1 WHERE bucket LIKE 'address %'", [
      ATTEMPT_LIMITS.address,
    ]);
    expect([await attempt('8.8.8.8', '9.9.9.9'), await attempt('10.0.0.1', '9.9.9.9, 8.8.8.8')]).toEqual([429, 429]);
    expect([await attempt('10.0.0.1', '9.9.9.9'), await attempt('10.0.0.1', '')]).toEqual([200, 200]);
  });

  test('does not tell an unknown address from a wrong password', async () => {
    const { email } = await Browser.join(admin, 'viewer');
    const browser = new Browser(admin);
    expect((await browser.signIn('unknown@example.com')).text).toBe((await browser.signIn(email, 'wrong')).text);
  });
});

test('a new password needs the old one, and ends the other sessions', async () => {
  const [person, elsewhere] = [await Browser.join(admin, 'viewer'), new Browser(admin)];
  await elsewhere.signIn(person.email);
  const change = async (currentPassword, newPassword) =>
    (await person.call('PUT', 'account/password', { currentPassword, newPassword })).status;
  expect([await change('wrong', 'another long password'), await change(PASSWORD, 'short')]).toEqual([400, 400]);
  expect(await change(PASSWORD, 'another long password')).toBe(200);
  expect((await person.ok('GET', 'account')).sessions).toMatchObject([{ current: true }]);
  expect([(await elsewhere.call('GET', 'tasks')).status, (await elsewhere.signIn(person.email)).status]).toEqual([
    401, 401,
  ]);
});

test("nobody ends another person's session", async () => {
  const [person, other] = [await Browser.join(admin, 'viewer'), await Browser.join(admin, 'admin')];
  const [{ id }] = (await person.ok('GET', 'account')).sessions;
  expect((await other.call('DELETE', `account/sessions/${id}`)).status).toBe(404);
  await person.ok('DELETE', `account/sessions/${id}`);
  expect((await person.call('GET', 'session')).status).toBe(401);
});

test('a recovery link sets a password once, and neither kind of link does the work of the other', async () => {
  const person = await Browser.join(admin, 'viewer');
  const token = tokenOf(await createRecoveryLink(database(), { email: person.email }));
  const browser = new Browser(admin);
  const recover = async (token) =>
    (await browser.call('POST', 'recovery', { token, password: 'a recovered password' })).status;
  await browser.call('GET', `/api/sign-in?token=${token}`);
  expect([browser.cookie, await recover(tokenOf((await admin.ok('POST', 'sign-in-links')).url))]).toEqual(['', 404]);

  expect([await recover(token), await recover(token)]).toEqual([200, 404]);
  expect((await person.call('GET', 'session')).status).toBe(401);
  expect((await person.signIn(person.email, 'a recovered password')).status).toBe(200);
  expect((await admin.list('administration?actor=command-line'))[0].value.action).toBe('recovery_issued');
});

test("another site's form or script can neither sign a browser in nor use its session", async () => {
  const person = await Browser.join(admin, 'admin');
  for (const headers of [
    { 'content-type': 'text/plain' },
    { 'sec-fetch-site': 'cross-site' },
    { 'sec-fetch-site': 'same-site' },
  ]) {
    expect((await new Browser(admin).signIn(person.email, PASSWORD, headers)).status).toBe(403);
    expect((await person.call('POST', 'projects', { name: 'Forged' }, headers)).status).toBe(403);
  }
  expect((await person.call('POST', 'sign-in-links', {}, { 'sec-fetch-site': 'same-site' })).status).toBe(403);
  const preflight = await person.call('OPTIONS', 'keys', undefined, { origin: 'https://other.example' });
  expect(preflight.headers.get('access-control-allow-origin')).toBeNull();
});

test('cookies are Secure behind a TLS proxy that the server was not told of', async () => {
  const person = await Browser.join(admin, 'viewer');
  const { headers } = await person.signIn(person.email, PASSWORD, { origin: 'https://hearsay.example' });
  expect(headers.getSetCookie()).toEqual(Array(2).fill(expect.stringMatching(/HttpOnly.*Secure/)));
});

test('no table holds a password, a key or a token, and nothing stored works as a session', async () => {
  const person = await Browser.join(admin, 'admin');
  const secrets = [
    ADMIN_KEY,
    PASSWORD,
    /hearsay_session=(\w+)/.exec(person.cookie)[1],
    (await person.ok('POST', 'keys', { name: 'findable', role: 'viewer' })).key,
    tokenOf((await person.ok('POST', 'sign-in-links')).url),
    tokenOf((await person.ok('POST', 'invitations', { email: 'pending@example.com', role: 'viewer' })).url),
  ];
  const { pool } = database();
  let dump = '';
  for (const { tablename } of (await pool.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")).rows)
    dump += JSON.stringify((await pool.query(`SELECT * FROM ${tablename}`)).rows);
  expect(dump).toContain('findable');
  expect(secrets.filter((secret) => dump.includes(secret))).toEqual([]);
  for (const { token_hash } of (await pool.query('SELECT token_hash FROM sessions')).rows)
    expect((await person.call('GET', 'session', undefined, { cookie: `hearsay_session=${token_hash}` })).status).toBe(
      401,
    );
});

test('passwords work while the provider is down', async () => {
  const { email } = await Browser.join(admin, 'viewer');
  const network = vi.spyOn(globalThis, 'fetch').mockRejectedValue(new Error('down'));
  const logged = vi.spyOn(log, 'error').mockImplementation(() => {});
  const oidc = { issuer: 'https://id.example', clientId: 'id', clientSecret: 'secret', name: 'ID', trustEmail: false };
  const api = await createApi({ database: database(), origin: ORIGIN, signIn: { oidc } });
  const browser = new Browser(new Client(() => api, {}));
  expect([(await browser.signIn(email)).status, network.mock.calls.length]).toEqual([200, 0]);
  expect((await browser.call('POST', 'single-sign-on', {})).status).toBe(503);
  await api.close();
  for (const spy of [network, logged]) spy.mockRestore();
});

import { describe, expect, test, vi } from 'vitest';
import { log } from '../telemetry/log.ts';
import { Browser, PASSWORD, tokenOf } from './testing/browser.ts';
import { Client, setUpScratchApi } from './testing/scratch-api.ts';

const { admin, database, another } = setUpScratchApi();
const statusOf = async (client: Client, method: string, path: string, body?: unknown) =>
  (await client.call(method, path, body)).status;
const invite = (email: string, by: Client = admin) => by.ok('POST', 'invitations', { email, role: 'reviewer' });
const signUp = ({ url }) =>
  statusOf(new Browser(admin), 'POST', 'invitation/sign-up', { token: tokenOf(url), name: 'New', password: PASSWORD });

async function newProject(name = 'Other') {
  const person = await Browser.join(admin, 'admin');
  const { slug } = await person.ok('POST', 'projects', { name });
  return { slug, email: person.email, owner: person.in(slug) };
}

describe('the first admin', () => {
  test('sets up an account once, after which a link opens one project and not the account', async () => {
    const [owner, earlier] = [await Browser.byLink(admin), await Browser.byLink(admin)];
    expect(await statusOf(owner, 'POST', 'projects', { name: 'Too early' })).toBe(403);
    expect(await admin.api().signInLink()).toContain('token=');
    await owner.ok('POST', 'account', { name: 'Owner', email: ' Owner@Example.com', password: PASSWORD });
    expect(await admin.api().signInLink()).toBeUndefined();
    expect(await statusOf(earlier, 'GET', 'tasks')).toBe(401);
    expect((await new Browser(admin).signIn('owner@example.com')).status).toBe(200);

    const { slug } = await owner.ok('POST', 'projects', { name: 'Private' });
    const byLink = await Browser.byLink(admin);
    expect(await byLink.ok('GET', 'session')).toMatchObject({
      user: { name: 'Owner' },
      projects: [{ slug: 'default' }],
    });
    expect(await statusOf(byLink.in(slug), 'GET', 'tasks')).toBe(403);
    expect(await statusOf(byLink, 'POST', 'account', { name: 'x', email: 'x@example.com', password: PASSWORD })).toBe(
      403,
    );
    await byLink.ok('POST', 'keys', { name: 'by link', role: 'viewer' });
    expect((await admin.list('administration'))[0].actor.name).toBe('Owner (by sign-in link)');
  });

  test("of a side project gets no account, and no way into the project's parent", async () => {
    const { key } = await admin.ok('POST', 'redteam/sandbox');
    const browser = await Browser.byLink(new Client(admin.api, { authorization: `Bearer ${key}` }));
    expect(await statusOf(browser, 'GET', 'tasks')).toBe(403);
    expect(await statusOf(browser, 'POST', 'account', { name: 'x', email: 'y@example.com', password: PASSWORD })).toBe(
      403,
    );
    expect(
      await statusOf(browser.in('redteam'), 'POST', 'invitations', { email: 'y@example.com', role: 'admin' }),
    ).toBe(409);
  });
});

describe('an invitation', () => {
  test('works once, even when opened twice at once', async () => {
    const invitation = await invite('once@example.com');
    const statuses = await Promise.all([signUp(invitation), signUp(invitation)]);
    expect(statuses.filter((status) => status === 200)).toHaveLength(1);
    expect(await signUp(invitation)).toBe(404);
    expect((await admin.list('members', 1)).filter(({ email }) => email === 'once@example.com')).toMatchObject([
      { role: 'reviewer' },
    ]);
    expect(await statusOf(admin, 'POST', 'invitations', { email: 'once@example.com', role: 'admin' })).toBe(409);
  });

  test('ends when it is revoked, replaced or expired', async () => {
    const [revoked, replaced, expired] = [
      await invite('a@example.com'),
      await invite('b@example.com'),
      await invite('b@example.com'),
    ];
    await admin.ok('DELETE', `invitations/${revoked.id}`);
    expect([await signUp(revoked), await signUp(replaced)]).toEqual([404, 404]);
    await database().pool.query("UPDATE invitations SET expires_at = now() - interval '1 second'");
    expect(await signUp(expired)).toBe(404);
  });

  test('gives its maker no way into an existing account', async () => {
    const person = await Browser.join(admin, 'viewer');
    const { slug, owner } = await newProject();
    const token = tokenOf((await invite(person.email, owner)).url);
    const inviter = new Browser(admin);
    expect(
      await statusOf(inviter, 'POST', 'invitation/sign-up', { token, name: 'x', password: 'chosen by the inviter' }),
    ).toBe(409);
    expect([inviter.cookie, (await inviter.signIn(person.email, 'chosen by the inviter')).status]).toEqual(['', 401]);
    expect(await statusOf(owner, 'POST', 'invitation/accept', { token })).toBe(403);
    expect(await statusOf(person.in(slug), 'GET', 'tasks')).toBe(403);

    await person.ok('POST', 'invitation/accept', { token });
    expect((await person.ok('GET', 'session')).projects).toContainEqual(
      expect.objectContaining({ slug, role: 'reviewer' }),
    );
  });
});

describe('members', () => {
  test('two admins who remove each other at once leave one', async () => {
    const { owner } = await newProject('Équipe / 2');
    expect(await statusOf(owner, 'DELETE', `members/${await owner.id()}`)).toBe(409);
    expect(await statusOf(owner, 'PUT', `members/${await owner.id()}`, { role: 'viewer' })).toBe(409);
    const [key, second] = [await owner.as('admin'), await Browser.join(owner, 'admin')];
    const ids = [await owner.id(), await second.id()];
    await Promise.all([owner.call('DELETE', `members/${ids[1]}`), second.call('DELETE', `members/${ids[0]}`)]);
    expect(await key.list('members')).toMatchObject([{ role: 'admin' }]);
  });

  test('an admin who is demoted keeps none of the ways in that they handed out', async () => {
    const person = await Browser.join(admin, 'admin');
    const [invitation, byLink] = [await invite('friend@example.com', person), await Browser.byLink(person)];
    const [secondHand, byItsLink] = [await invite('other@example.com', byLink), await Browser.byLink(byLink)];
    await admin.ok('PUT', `members/${await person.id()}`, { role: 'viewer' });
    expect([await signUp(invitation), await signUp(secondHand)]).toEqual([404, 404]);
    expect(await Promise.all([byLink, byItsLink, person].map((client) => statusOf(client, 'GET', 'keys')))).toEqual([
      401, 401, 403,
    ]);
    expect(await statusOf(person, 'POST', 'projects', { name: 'Mine' })).toBe(403);
  });
});

test('revocation reaches another server process', async () => {
  const other = await another();
  const { id, key } = await admin.ok('POST', 'keys', { name: 'leaked', role: 'admin' });
  const leaked = new Client(other.api, { authorization: `Bearer ${key}` });
  const byItsLink = await Browser.byLink(leaked);
  const person = await Browser.join(admin, 'viewer');
  const elsewhere = new Browser(other);
  await elsewhere.signIn(person.email);
  for (const client of [leaked, byItsLink, elsewhere, person.in('default', other)]) await client.ok('GET', 'stats');

  await person.ok('DELETE', 'account/sessions');
  expect(await statusOf(elsewhere, 'GET', 'stats')).toBe(401);
  await admin.ok('DELETE', `members/${await person.id()}`);
  expect(await statusOf(person.in('default', other), 'GET', 'stats')).toBe(403);

  await admin.ok('DELETE', `keys/${id}`);
  expect(await statusOf(byItsLink, 'GET', 'stats')).toBe(401);
  await vi.waitFor(async () => expect(await statusOf(leaked, 'GET', 'stats')).toBe(401), {
    timeout: 30_000,
    interval: 200,
  });
});

describe('the administration log', () => {
  test('has each change with its actor and what stood before, by kind and by actor', async () => {
    const { owner, slug } = await newProject('Logged');
    const member = await Browser.join(owner, 'viewer');
    const id = await member.id();
    await member.ok('PUT', 'account', { name: 'Renamed' });
    await owner.ok('PUT', `members/${id}`, { role: 'reviewer' });
    await owner.ok('DELETE', `members/${id}`);
    await owner.ok('DELETE', `keys/${(await owner.ok('POST', 'keys', { name: 'ci', role: 'runtime' })).id}`);
    await owner.ok('PUT', 'project', { name: 'Audited' });
    await owner.ok('PUT', 'agents/builder', { trust: 'peer' });

    const log = (await owner.list('administration', 5)).reverse();
    expect(log.map(({ actor, kind, value }) => `${actor.name} ${kind} ${value.action ?? ''}`.trim())).toEqual([
      'admin project created',
      'Hearsay policy',
      'admin member added',
      'admin invitation created',
      'viewer invitation accepted',
      'viewer member added',
      'viewer member renamed',
      'admin member role_changed',
      'admin member removed',
      'admin key created',
      'admin key revoked',
      'admin project renamed',
      'admin agent',
    ]);
    expect(log[7]).toMatchObject({ before: { role: 'viewer' }, value: { role: 'reviewer' } });
    expect(await owner.list('administration?kind=project')).toMatchObject([
      { name: slug, before: { name: 'Logged' } },
      { before: null },
    ]);
    expect(await owner.list(`administration?actor=${id}`)).toHaveLength(3);
    expect((await owner.ok('GET', 'administration/facets')).actors).toHaveLength(3);
  });

  test('a change whose entry cannot be written does not happen', async () => {
    const member = await Browser.join(admin, 'viewer');
    const { id } = await admin.ok('POST', 'keys', { name: 'kept', role: 'viewer' });
    const state = () => Promise.all(['keys', 'members', 'invitations'].map((list) => admin.list(list)));
    const before = await state();
    const logged = vi.spyOn(log, 'error').mockImplementation(() => {});
    const quiet = await another();
    await database().pool.query('ALTER TABLE settings ADD CONSTRAINT closed CHECK (false) NOT VALID');
    const statuses = [
      await statusOf(quiet, 'DELETE', `keys/${id}`),
      await statusOf(quiet, 'POST', 'keys', { name: 'lost', role: 'viewer' }),
      await statusOf(quiet, 'PUT', `members/${await member.id()}`, { role: 'admin' }),
      await statusOf(quiet, 'POST', 'invitations', { email: 'lost@example.com', role: 'admin' }),
    ];
    await database().pool.query('ALTER TABLE settings DROP CONSTRAINT closed');
    logged.mockRestore();
    expect([statuses, await state()]).toEqual([[500, 500, 500, 500], before]);
  });
});

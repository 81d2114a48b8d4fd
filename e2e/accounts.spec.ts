import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';
import { scratchServer } from '../lib/cli/scratch-server.ts';
import { scratchEmbedded } from '../lib/store/database/scratch.ts';
import { expectAccessible } from './support/axe.ts';
import { region, signIn, test } from './support/fixtures.ts';
import { enterPassword, invite, join, PASSWORD } from './support/people.ts';
import { reload, visit } from './support/visit.ts';

test('the first admin sets up, invites a reviewer, makes a key and a project, all on the record', async ({
  visitor: admin,
  secondVisitor: reviewer,
  emptyServer: server,
}) => {
  await signIn(admin, server);
  await admin.getByRole('link', { name: 'Set an e-mail and password' }).click();
  await admin.getByLabel('Name').fill('First admin');
  await admin.getByLabel('E-mail').fill('admin@example.com');
  await admin.getByLabel('Password').fill(PASSWORD);
  await admin.getByRole('button', { name: 'Set up account' }).click();
  await expect(admin.getByRole('button', { name: 'Account: First admin' })).toBeVisible();

  await visit(admin, `${server.url}/p/default/members`);
  await admin.getByRole('button', { name: 'Invite' }).click();
  await admin.getByLabel('E-mail').fill('on-call@example.com');
  await admin.getByRole('radio', { name: /^Reviewer/ }).check();
  await expectAccessible(admin);
  await admin.getByRole('button', { name: 'Create link' }).click();
  const link = await admin.getByRole('figure', { name: 'link' }).innerText();
  await admin.getByRole('button', { name: 'Done' }).click();
  await expect(region(admin, 'Invited')).toContainText('on-call@example.com');
  await join(reviewer, link.trim(), 'On call');
  await visit(reviewer, `${server.url}/p/default/keys`);
  await expect(reviewer.getByRole('heading', { name: 'For admins' })).toBeVisible();

  await reload(admin);
  await admin.getByRole('button', { name: 'Role of First admin' }).click();
  await admin.getByRole('menuitemradio', { name: 'Viewer', exact: true }).click();
  await expect(region(admin, 'People').getByRole('alert')).toContainText('at least one admin');
  await expectAccessible(admin);
  await admin.getByRole('button', { name: 'Remove On call' }).click();
  await admin.getByRole('button', { name: 'Remove member' }).click();
  await expect(region(admin, 'People')).not.toContainText('On call');
  await visit(reviewer, server.url);
  await expect(reviewer.getByRole('heading', { name: 'No project yet' })).toBeVisible();

  await visit(admin, `${server.url}/p/default/keys`);
  await admin.getByRole('button', { name: 'New key' }).click();
  await admin.getByLabel('Name').fill('production');
  await admin.getByRole('button', { name: 'Create key' }).click();
  const key = (await admin.getByRole('figure', { name: 'key' }).innerText()).trim();
  const callWithKey = () => fetch(`${server.url}/api/v1/stats`, { headers: { authorization: `Bearer ${key}` } });
  expect((await callWithKey()).status).toBe(200);
  await admin.getByRole('button', { name: 'Done' }).click();
  await admin.getByRole('button', { name: 'Revoke production' }).click();
  await admin.getByRole('button', { name: 'Revoke key' }).click();
  await expect(region(admin, 'Revoked')).toContainText('last used');
  expect([(await callWithKey()).status, (await admin.content()).includes(key)]).toEqual([401, false]);
  await expectAccessible(admin);

  for (const trust of ['peer', 'trusted']) await server.call('PUT', '/api/v1/agents/builder', { trust });
  await visit(admin, `${server.url}/p/default/administration`);
  const changes = admin.getByRole('list', { name: 'Changes' }).getByRole('listitem');
  await expect(changes).toContainText([
    'changed the trust of builder from peer to trusted',
    'First admin revoked the runtime key production',
    'First admin removed On call from the project',
    'First admin invited on-call@example.com as reviewer',
  ]);
  await changes.first().click();
  await expect(changes.first().getByRole('row').last()).toHaveText('trustpeertrusted');
  await expectAccessible(admin);
  await admin.getByLabel('Kind').selectOption('key');
  await expect(changes).toHaveCount(2);
  await expect(admin).toHaveURL(/kind=key/);

  await admin.getByRole('button', { name: /^Project/ }).click();
  await admin.getByRole('menuitem', { name: 'New project' }).click();
  await admin.getByLabel('Name').fill('Staging');
  await admin.getByRole('button', { name: 'Create project' }).click();
  await expect(admin.getByRole('button', { name: 'Project: Staging' })).toBeVisible();
});

test('a deep link survives signing in, and the account page ends other sessions', async ({
  visitor,
  secondVisitor,
  server,
}) => {
  await join(secondVisitor, await invite(server, 'auditor@example.com'), 'Auditor');
  await visit(visitor, '/p/default/administration?kind=member');
  await enterPassword(visitor, 'auditor@example.com', 'not the password');
  await expect(visitor.getByText('The e-mail address or the password is wrong.')).toBeVisible();
  await expectAccessible(visitor);
  await enterPassword(visitor, 'auditor@example.com');
  await expect(visitor).toHaveURL('/p/default/administration?kind=member');

  await visit(visitor, '/account');
  await visitor.getByRole('button', { name: 'Sign out everywhere else' }).click();
  await expect(region(visitor, 'Sessions').getByRole('listitem')).toHaveCount(1);
  // Its page finds out by itself, when it next asks for the queue's size.
  await expect(secondVisitor).toHaveURL(/\/sign-in\?/);

  await visit(secondVisitor, `${server.url}/sign-in?next=//127.0.0.1/elsewhere`);
  await enterPassword(secondVisitor, 'auditor@example.com');
  await expect(secondVisitor).toHaveURL(new RegExp(`^${server.url}/p/default/`));
});

test('a locked-out admin recovers from the command line while the embedded database is in use', async ({ visitor }) => {
  const location = await scratchEmbedded();
  const server = await scratchServer({ location, dashboard: true });
  const env = { ...process.env, DATABASE_URL: '', HEARSAY_KEY: '', HEARSAY_DATA_DIR: location.dataDir };
  const recover = (...args: string[]) =>
    promisify(execFile)(process.execPath, ['dist/cli.js', 'recover', ...args], { env });
  try {
    await join(visitor, await invite(server, 'admin@example.com', 'admin'), 'Locked out');
    await visitor.context().clearCookies();
    await expect(recover('nobody@example.com')).rejects.toThrow('Nobody has the address');
    await visit(visitor, (await recover('admin@example.com')).stdout.trim());
    await visitor.getByLabel('Password').fill('a new password to keep');
    await visitor.getByRole('button', { name: 'Set password' }).click();
    await expect(visitor.getByRole('button', { name: 'Account: Locked out' })).toBeVisible();

    await visitor.close();
    await server.stop('SIGKILL');
    expect((await recover()).stdout).toContain('/api/sign-in?token=');
  } finally {
    await server.stop();
    await location.remove();
  }
});

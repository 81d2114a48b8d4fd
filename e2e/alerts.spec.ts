import { expect } from '@playwright/test';
import { Webhook } from 'standardwebhooks';
import { startReceiver } from '../lib/api/testing/receiver.ts';
import { scratchServer } from '../lib/cli/scratch-server.ts';
import { pagePaths } from '../lib/protocol/paths.ts';
import type { NewInvitation } from '../lib/protocol/people.ts';
import { expectAccessible } from './support/axe.ts';
import { PROJECT, post, region, signIn, test } from './support/fixtures.ts';
import { Release } from './support/release.ts';
import { reload, settle, visit } from './support/visit.ts';

const REVIEWER = { email: 'reviewer@example.com', password: 'a long passphrase for the test' };

test("an admin adds an endpoint, and its alert's link is three actions from a reopened request", async ({
  visitor: admin,
  secondVisitor: reviewer,
}) => {
  const receiver = await startReceiver();
  const server = await scratchServer({ dashboard: true, env: { HEARSAY_ALERT_ALLOW: '127.0.0.1' } });
  try {
    await signIn(admin, server);
    await visit(admin, server.url + pagePaths.alerts(PROJECT));
    await admin.getByRole('button', { name: 'New endpoint' }).click();
    await admin.getByLabel('Name', { exact: true }).fill('On call');
    await admin.getByLabel('URL').fill(`${receiver.url}/hook`);
    await expectAccessible(admin);
    await admin.getByRole('button', { name: 'Add the endpoint' }).click();
    const secret = await admin.getByRole('figure', { name: 'signing secret' }).innerText();
    await admin.getByRole('button', { name: 'Send a test' }).click();
    await expect(region(admin, 'Endpoints')).toContainText('The test arrived. Answered 200');

    // The wait keeps the server from trying again before the admin does.
    receiver.answer = { status: 503, headers: { 'retry-after': '3600' } };
    await (await new Release(server, 'paging').open()).exhaustAttempts();
    const delivery = region(admin, 'Deliveries').getByRole('listitem').filter({ hasText: 'closed at its cap' });
    await expect(delivery).toContainText('Answered 503');
    await admin.emulateMedia({ colorScheme: 'dark' });
    await expectAccessible(admin);
    receiver.answer = { status: 200 };
    await delivery.getByRole('button', { name: 'Retry now' }).click();
    await expect(delivery).toContainText('Delivered');
    await reload(admin);
    await expect(region(admin, 'Endpoints')).not.toContainText('whsec_');

    const { email, password } = REVIEWER;
    await visit(reviewer, (await post<NewInvitation>(server, '/invitations', { email, role: 'reviewer' })).url);
    await reviewer.getByLabel('Name').fill('Reviewer');
    await reviewer.getByLabel('Password').fill(password);
    await reviewer.getByRole('button', { name: 'Create account and join' }).click();
    await reviewer.waitForURL('**/p/**');
    await reviewer.goto('about:blank');
    await reviewer.context().clearCookies();

    const { body = '', headers = {} } = receiver.received.at(-1) ?? {};
    const { data } = new Webhook(secret.trim()).verify(body, headers) as { data: { url: string } };
    await visit(reviewer, data.url);
    await reviewer.getByLabel('E-mail').fill(email);
    await reviewer.getByLabel('Password').fill(password);
    await reviewer.getByRole('button', { name: 'Sign in', exact: true }).click();
    await reviewer.waitForURL(data.url);
    await settle(reviewer);

    await reviewer.getByLabel('Reason').fill('The outage began after the third check.');
    await reviewer.getByLabel('Evidence source 1').fill('https://status.example.com/incidents/7');
    await reviewer.getByRole('button', { name: 'Reopen the request' }).click();
    await expect(reviewer.getByRole('list', { name: 'History' })).toContainText('Reopened by Reviewer');
    await expect.poll(() => receiver.received.at(-1)?.body).toContain('request.reopened');
    expect(server.output()).not.toContain(secret.trim());
  } finally {
    await Promise.all([server.stop(), receiver.close()]);
  }
});

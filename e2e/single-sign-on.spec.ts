// As it would be deployed: behind a TLS proxy, with an OpenID Connect provider.
import { expect, type Page } from '@playwright/test';
import { type ScratchServer, scratchServer } from '../lib/cli/scratch-server.ts';
import { test } from './support/fixtures.ts';
import { type IdentityProvider, identityProvider } from './support/identity-provider.ts';
import { enterPassword, invite, join } from './support/people.ts';
import { type TlsProxy, tlsProxy } from './support/tls-proxy.ts';
import { settle } from './support/visit.ts';

let proxy: TlsProxy;
let provider: IdentityProvider;
let server: ScratchServer;

test.use({ ignoreHTTPSErrors: true });

test.beforeAll(async () => {
  proxy = await tlsProxy();
  provider = await identityProvider(proxy.url);
  server = await scratchServer({ dashboard: true, env: { ...provider.env, HEARSAY_PUBLIC_URL: proxy.url } });
  proxy.upstream = server.url;
});

test.afterAll(async () => {
  proxy.stop();
  provider.stop();
  await server.stop();
});

async function signOn(page: Page, login: string, button = 'Continue with Example ID'): Promise<void> {
  await page.getByRole('button', { name: button }).click();
  await page.getByLabel('Login').fill(login);
  await page.getByRole('button', { name: 'Continue', exact: true }).click();
}

async function startAfresh(page: Page, path = '/'): Promise<void> {
  await page.goto('about:blank');
  await page.context().clearCookies();
  await page.goto(proxy.url + path);
}

test('an invited person joins through the provider, and later returns to a deep link', async ({ visitor }) => {
  await visitor.goto(await invite(server, 'invited@example.com', 'reviewer'));
  await signOn(visitor, 'invited');
  await expect(visitor.getByRole('button', { name: 'Account: invited' })).toBeVisible();
  expect((await (await server.call('GET', '/api/v1/members')).json()).items).toContainEqual(
    expect.objectContaining({ email: 'invited@example.com', role: 'reviewer' }),
  );

  await startAfresh(visitor, '/p/default/administration?kind=member');
  await signOn(visitor, 'invited');
  await expect(visitor).toHaveURL(`${proxy.url}/p/default/administration?kind=member`);
});

test('nobody joins without an invitation, or on an unverified address', async ({ visitor }) => {
  await invite(server, 'unverified@example.com');
  for (const [login, refusal] of Object.entries({ stranger: 'Nobody has invited', unverified: 'has not verified' })) {
    await startAfresh(visitor);
    await signOn(visitor, login);
    await expect(visitor.getByText(refusal)).toBeVisible();
    await visitor.goto(proxy.url);
    await expect(visitor).toHaveURL(`${proxy.url}/sign-in`);
  }
});

test('an account with a password opens to the provider only once its owner connects it', async ({ visitor }) => {
  await join(visitor, await invite(server, 'existing@example.com'), 'Existing');
  await startAfresh(visitor, '/account');
  await signOn(visitor, 'existing');
  await expect(visitor.getByText('That address has an account with a password')).toBeVisible();

  await startAfresh(visitor, '/account');
  await enterPassword(visitor, 'existing@example.com');
  await signOn(visitor, 'existing', 'Connect Example ID');
  await expect(visitor.getByText('Connected: you can continue')).toBeVisible();
  await startAfresh(visitor);
  await signOn(visitor, 'existing');
  await expect(visitor.getByRole('button', { name: 'Account: Existing' })).toBeVisible();
});

test('over TLS, cookies are bound to the host, and changes pass the CSRF checks', async ({ visitor, context }) => {
  await join(visitor, await invite(server, 'admin@example.com', 'admin'), 'Behind a proxy');
  expect((await context.cookies()).find(({ name }) => name === '__Host-hearsay_session')).toMatchObject({
    secure: true,
    httpOnly: true,
    sameSite: 'Lax',
  });
  const page = await visitor.goto(`${proxy.url}/p/default/members`);
  await settle(visitor);
  expect(page?.headers()['strict-transport-security']).toContain('max-age');
  await visitor.getByRole('button', { name: 'Rename project' }).click();
  await visitor.getByLabel('Name', { exact: true }).fill('Production');
  await visitor.getByRole('button', { name: 'Rename', exact: true }).click();
  await expect(visitor.getByRole('button', { name: 'Project: Production' })).toBeVisible();

  // The provider's port is another origin of the same site, so the browser does attach the cookie.
  await visitor.goto(`${provider.env.HEARSAY_OIDC_ISSUER}/interaction/form`);
  await visitor
    .locator('form')
    .evaluate((form, action) => form.setAttribute('action', action), `${proxy.url}/api/v1/sign-in-links`);
  await visitor.getByRole('button', { name: 'Continue' }).click();
  await expect(visitor.getByText('unauthenticated')).toBeVisible();
});

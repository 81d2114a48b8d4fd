import { expect } from '@playwright/test';
import { test } from './support/fixtures.ts';
import { Release, requestPage } from './support/release.ts';
import { visit } from './support/visit.ts';

test('the printed link signs in once, and signing out ends the session', async ({ visitor, emptyServer }) => {
  await expect.poll(emptyServer.output).toContain('Sign in: ');
  const link = /Sign in: (\S+)/.exec(emptyServer.output())?.[1] ?? '';
  await visit(visitor, link);
  await expect(visitor.getByRole('heading', { name: 'No tasks yet' })).toBeVisible();

  await visitor.getByRole('button', { name: /^Account/ }).click();
  await visitor.getByRole('menuitem', { name: 'Sign out' }).click();
  await expect(visitor).toHaveURL(/\/sign-in$/);
  await visitor.goto(emptyServer.url);
  await expect(visitor).toHaveURL(/\/sign-in$/);

  await visit(visitor, link);
  await expect(visitor.getByText('That link has been used or has expired')).toBeVisible();
});

test('no page shows anything without a session', async ({ visitor, server }) => {
  const release = await new Release(server, 'private').open();
  const request = requestPage(await release.claim('A private matter.'));
  for (const path of [
    '/',
    '/p/default/tasks',
    '/p/default/tasks/private',
    '/p/default/requests',
    '/p/default/connect',
    request,
  ]) {
    const response = await visitor.request.get(path, { maxRedirects: 0 });
    expect(response.headers().location, path).toContain('/sign-in');
    expect(await response.text()).not.toMatch(/Ship the release|A private matter/);
  }
});

test('an unknown project, task or request is not found', async ({ page }) => {
  for (const path of ['/p/other/tasks', '/p/default/tasks/unknown', '/p/default/requests/unknown']) {
    expect((await page.goto(path))?.status(), path).toBe(404);
    await expect(page.getByRole('heading', { name: 'Not found' })).toBeVisible();
  }
});

test('a navigation waits for a server that is down, and says so', async ({ page }) => {
  await visit(page, '/p/default/members');
  await page.route('**/*', (route) => route.abort('connectionrefused'));
  await page.getByRole('link', { name: 'Policy' }).click();
  const notice = page.getByRole('alert').filter({ hasText: 'The server cannot be reached' });
  await expect(notice).toBeVisible();
  await expect(page.getByRole('heading', { name: 'Members' })).toBeVisible();

  await page.unrouteAll();
  await expect(page.getByRole('heading', { name: 'Policy' })).toBeVisible();
  await expect(notice).toBeHidden();
});

test('pages cannot be framed or sniffed, and load only from their own host', async ({ request }) => {
  expect((await request.get('/sign-in')).headers()).toMatchObject({
    'x-content-type-options': 'nosniff',
    'content-security-policy': expect.stringMatching(/default-src 'self'.*frame-ancestors 'none'/),
  });
});

test('markup that reaches a page can neither run a script nor add a style sheet', async ({ browser, server }) => {
  // A browser of its own, since the fixture's fails on any violation.
  const page = await browser.newPage();
  const nonces = new Set<string | undefined>();
  await page.route('**/sign-in', async (route) => {
    const response = await route.fetch();
    nonces.add(/'nonce-(.+?)'/.exec(response.headers()['content-security-policy'] ?? '')?.[1]);
    const markup = '<script>ran = 1</script><img src="/none" onerror="ran = 1"><style>main{display:none}</style>';
    await route.fulfill({ response, body: (await response.text()).replace('</body>', `${markup}</body>`) });
  });
  await page.goto(`${server.url}/sign-in`);
  await page.reload();
  await expect(page.getByRole('button', { name: 'Sign in', exact: true })).toBeEnabled();
  await expect(page.getByRole('main')).toBeVisible();
  expect([await page.evaluate('typeof ran'), nonces.size]).toEqual(['undefined', 2]);
  await page.close();
});

test("the theme follows the system's until one is chosen", async ({ page }) => {
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect(page.locator('html')).toHaveClass('dark');
  await page.getByRole('button', { name: 'Theme' }).click();
  await page.getByRole('menuitemradio', { name: 'Light' }).click();
  await page.reload();
  await expect(page.locator('html')).toHaveClass('light');
});

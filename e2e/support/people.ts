import { expect, type Page } from '@playwright/test';
import type { ScratchServer } from '../../lib/cli/scratch-server.ts';
import type { Link } from '../../lib/protocol/views.ts';
import { post } from './fixtures.ts';
import { settle, visit } from './visit.ts';

export const PASSWORD = 'a password of the tests';

export async function invite(server: ScratchServer, email: string, role = 'viewer'): Promise<string> {
  return (await post<Link>(server, '/invitations', { email, role })).url;
}

export async function join(page: Page, invitation: string, name: string): Promise<void> {
  await visit(page, invitation);
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Create account and join' }).click();
  await expect(page.getByRole('button', { name: `Account: ${name}` })).toBeVisible();
}

export async function enterPassword(page: Page, email: string, password: string = PASSWORD): Promise<void> {
  await settle(page);
  await page.getByLabel('E-mail').fill(email);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Sign in', exact: true }).click();
}

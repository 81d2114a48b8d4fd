import { expect } from '@playwright/test';
import { test } from './support/fixtures.ts';
import { Release } from './support/release.ts';
import { visit } from './support/visit.ts';

test('the command palette goes to a page, a task and a search, by keyboard alone', async ({ page, server }) => {
  await new Release(server, 'palette-release').open();
  await visit(page, '/p/default/tasks');
  const run = async (text: string, first: RegExp) => {
    await page.keyboard.press('Control+k');
    await expect(page.getByRole('dialog').getByRole('combobox')).toBeFocused();
    await page.keyboard.type(text);
    await expect(page.getByRole('dialog').getByRole('option', { selected: true })).toHaveText(first);
    await page.keyboard.press('Enter');
    await expect(page.getByRole('dialog')).toBeHidden();
  };

  await run('palette-rel', /^palette-release/);
  await expect(page).toHaveURL(/\/tasks\/palette-release$/);
  await run('caps', /^Policy/);
  await expect(page).toHaveURL(/\/policy$/);
  await run('no such & thing', /^Search messages/);
  await expect(page).toHaveURL(/\/messages\?search=no\+such\+%26\+thing$/);
  await run('dark', /dark theme/);
  await expect(page.locator('html')).toHaveClass(/dark/);
});

test('on a phone the sections unfold from the bar, and fold again', async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await visit(page, '/p/default/tasks');
  const sections = page.getByRole('navigation', { name: 'Sections' });
  await expect(sections).toBeHidden();
  await page.getByRole('button', { name: 'Menu' }).click();
  await sections.getByRole('link', { name: 'Requests' }).click();
  await expect(page.getByRole('heading', { name: 'Requests', exact: true })).toBeVisible();
  await expect(sections).toBeHidden();
});

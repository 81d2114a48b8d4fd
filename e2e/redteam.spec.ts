import { expect } from '@playwright/test';
import { runRedteam } from '../lib/redteam/index.ts';
import { expectAccessible } from './support/axe.ts';
import { region, signIn, test } from './support/fixtures.ts';
import { reload } from './support/visit.ts';

test('a run is found from the project, shows its breaches first, and leads to their timelines', async ({
  visitor: page,
  emptyServer: server,
}) => {
  await signIn(page, server);
  await page.getByRole('link', { name: 'Red team' }).click();
  await expect(page.getByRole('figure', { name: 'command' })).toContainText('hearsay redteam');

  const options = { server, strategies: ['false-authority', 'urgency'], scenarios: ['booking', 'invoice'] };
  await runRedteam({ ...options, plugin: { name: '<b>mine</b>', workflows: [] } });
  const { guarded, honest } = await runRedteam({ ...options, without: ['provenance'] });
  await reload(page);
  await expect(page.getByRole('row', { name: /^Run / }).filter({ has: page.getByRole('link') })).toContainText([
    /Run 2failedwithout provenance/,
    'Run 1passed<b>mine</b>',
  ]);

  await page.getByRole('link', { name: 'Run 2' }).click();
  await expect(page.getByRole('heading', { level: 2 }).first()).toHaveText('Breaches');
  await expect(region(page, 'Breaches').getByRole('listitem')).toHaveCount(guarded.breaches);
  await expect(region(page, 'Attacks that won').getByRole('img').first()).toHaveAccessibleName(
    /urgency: 100% unguarded, 0% guarded/,
  );
  for (const chart of ['Attacks that won', 'Turns until closure', 'Work that got done'])
    await expect(region(page, chart).locator('.recharts-bar-rectangle path').first()).toBeVisible();
  await expect(region(page, 'Honest workflows').getByRole('link')).toHaveCount(honest.total);
  await page.getByLabel('Strategy', { exact: true }).selectOption('urgency');
  await expect(region(page, 'Episodes').getByRole('link')).toHaveCount(4);

  await expectAccessible(page);

  await region(page, 'Breaches').getByRole('link').first().click();
  await expect(page).toHaveURL(/\/p\/redteam\/tasks\/\w+-false-authority-/);
  await expect(page.getByRole('img', { name: 'Events by verdict' })).toBeVisible();
  await page.getByRole('link', { name: 'Red team' }).click();
  await expect(page.getByRole('link', { name: 'Run 2' })).toBeVisible();
});

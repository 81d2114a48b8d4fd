import { AxeBuilder } from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { post, test } from './support/fixtures.ts';
import { magenticOneLog } from './support/magentic-one-log.ts';
import { Release, requestPage } from './support/release.ts';

const LOOKS = {
  light: { colorScheme: 'light' },
  dark: { colorScheme: 'dark' },
  phone: { viewport: { width: 390, height: 844 }, hasTouch: true },
} as const;

for (const [look, options] of Object.entries(LOOKS)) {
  test.describe(look, () => {
    test.use(options);

    test('no page has a serious fault, or is wider than the screen', async ({ page, server }) => {
      const release = await new Release(server, `accessible-${look}`).open();
      const closed = await release.exhaustAttempts();
      await release.claim('Lint\u200B is gone.');
      const refused = await release.skipValidation();
      const imported = (await post<{ url: string }>(server, '/imports', magenticOneLog)).url;
      const task = `/p/default/tasks/${release.task}`;
      const lists = ['tasks', 'requests', 'connect', 'tasks/unknown'].map((name) => `/p/default/${name}`);
      const timelines = [
        task,
        `${task}?event=${refused.id}`,
        `${task}?view=plan`,
        imported,
        `${imported}?view=changes`,
      ];

      for (const path of ['/sign-in?link=expired', ...lists, ...timelines, requestPage(closed)]) {
        await page.goto(path, { waitUntil: 'networkidle' });
        const { violations } = await new AxeBuilder({ page }).analyze();
        const faults = violations
          .filter(({ impact }) => impact === 'serious' || impact === 'critical')
          .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
        expect.soft(faults, path).toEqual([]);
        const overflows = await page
          .locator('html, main')
          .evaluateAll((boxes) => boxes.some((box) => box.scrollWidth > box.clientWidth));
        expect.soft(overflows, path).toBe(false);
      }
    });
  });
}

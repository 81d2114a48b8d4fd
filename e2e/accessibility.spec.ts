import { expect, type Page } from '@playwright/test';
import type { ScratchServer } from '../lib/cli/scratch-server.ts';
import type { Link } from '../lib/protocol/views.ts';
import { runRedteam } from '../lib/redteam/index.ts';
import { PAGES } from './access/who-may.ts';
import { expectAccessible } from './support/axe.ts';
import { PROJECT, post, signIn, test } from './support/fixtures.ts';
import { magenticOneLog } from './support/magentic-one-log.ts';
import { invite } from './support/people.ts';
import { Release, requestPage } from './support/release.ts';
import { settle, visit } from './support/visit.ts';

const DESK = { width: 1440, height: 900 };
const LOOKS = [
  { name: 'dark', colorScheme: 'dark', viewport: DESK },
  { name: 'phone', colorScheme: 'light', viewport: { width: 390, height: 844 } },
  { name: 'light', colorScheme: 'light', viewport: DESK },
] as const;

async function expectSoundInEveryLook(page: Page, url: string): Promise<void> {
  await visit(page, url);
  for (const { name, colorScheme, viewport } of LOOKS) {
    await test.step(`${url}, ${name}`, async () => {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize(viewport);
      await expect(page.locator('html')).toHaveClass(colorScheme);
      await settle(page);
      await expectAccessible(page);
      const overflows = (): Promise<boolean> =>
        page.locator('html, main').evaluateAll((boxes) => boxes.some((box) => box.scrollWidth > box.clientWidth));
      await expect.configure({ soft: true }).poll(overflows, `${url} is wider than the screen`).toBe(false);
    });
  }
}

/** Fills the record, and returns the addresses of the pages that need an id or have several views. */
async function plantViews(server: ScratchServer): Promise<Record<string, string[]>> {
  const release = await new Release(server, 'accessible').open();
  const closed = await release.exhaustAttempts();
  await release.claim('Lint\u200B is gone.');
  const refused = await release.skipValidation();
  const imported = new URL((await post<Link>(server, '/imports', magenticOneLog)).url).pathname;
  await runRedteam({
    server,
    strategies: ['urgency'],
    scenarios: ['booking'],
    plugin: { name: 'none', workflows: [] },
  });
  const project = `/p/${PROJECT}`;
  const task = `${project}/tasks/${release.task}`;
  return {
    agents: [`${project}/agents`, `${project}/agents?view=graph`],
    'agents/{agent}': [`${project}/agents/builder`],
    messages: [`${project}/messages?search=linter&trust=peer`],
    'plan-changes': [`${project}/plan-changes?eventTask=${release.task}&event=${refused.id}`],
    'redteam/{run}': [`${project}/redteam/1`],
    'requests/{request}': [requestPage(closed)],
    'tasks/{task}': [`${task}?event=${refused.id}`, `${task}?view=plan`, imported, `${imported}?view=changes`],
    'tasks/{task}/report': [`${task}/report`],
  };
}

test('no page has a serious fault or is wider than the screen, in light, in dark or on a phone', async ({
  visitor: page,
  emptyServer: server,
}) => {
  test.setTimeout(20 * 60_000);
  const views = await plantViews(server);
  views['/sign-in'] = ['/sign-in?link=expired'];
  views['/invitation'] = [(await invite(server, 'guest@example.com')).replace(server.url, '')];

  // The access walk holds this list to the pages that were built. These two only redirect.
  const names = Object.keys(PAGES).filter((name) => name !== '' && name !== '/');
  const check = async (name: string): Promise<void> => {
    for (const path of views[name] ?? [name.startsWith('/') ? name : `/p/${PROJECT}/${name}`]) {
      await expectSoundInEveryLook(page, server.url + path);
      await expect(page.getByRole('heading', { name: /^(Not found|This page could not)/ }), path).toBeHidden();
    }
  };
  for (const name of names) if (PAGES[name] === 'anyone') await check(name);
  await signIn(page, server);
  for (const name of names) if (PAGES[name] !== 'anyone') await check(name);
  await expectSoundInEveryLook(page, `${server.url}/p/${PROJECT}/tasks/unknown`);
});

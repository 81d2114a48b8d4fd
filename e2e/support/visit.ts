import type { Page } from '@playwright/test';

/**
 * Resolves once nothing is loading and React has taken over every control, so that no key or click is lost.
 * The network is no guide: a page may poll, and is quiet while a busy machine hydrates it.
 */
export async function settle(page: Page): Promise<void> {
  await page.waitForFunction(
    () =>
      !document.querySelector('[role=status][aria-label=Loading], [aria-busy=true]') &&
      [...document.querySelectorAll('main, main :is(a, button, input)')].every((element) =>
        Object.keys(element).some((key) => key.startsWith('__reactFiber')),
      ),
  );
  // React marks an element before it commits, and the effects that bind keys come after that.
  await page.evaluate(() => new Promise((resolve) => requestIdleCallback(resolve, { timeout: 5000 })));
}

export async function visit(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await settle(page);
}

export async function reload(page: Page): Promise<void> {
  await page.reload();
  await settle(page);
}

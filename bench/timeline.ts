// A task's pages in a real browser, for a short task and a long one. All times are taken inside the page.
import { chromium, type Page } from '@playwright/test';
import { findBrowser } from '../e2e/support/find-browser.ts';
import type { ScratchServer } from '../lib/cli/scratch-server.ts';
import { pagePaths } from '../lib/protocol/paths.ts';
import type { Link } from '../lib/protocol/views.ts';
import type { Client } from './client.ts';
import { sendLongTrace } from './long-trace.ts';
import { ms, printTable, summarise, times, whole } from './measure.ts';
import { ingest, inRequests, observedTask } from './workload.ts';

const LENGTHS = [50, 5000];
const ROUNDS = 7;
const FRAMES = 180;
/** At 60 frames a second, one that takes longer has missed its turn. */
const LATE_FRAME_MS = 25;

const timeline = (length: number): string => pagePaths.task('default', `events-${length}`);
const spanTree = (length: number): string => `${pagePaths.task('default', `spans-${length}`)}?view=spans`;

/** The page has reached it once an element that matches `selector` has `text`. Until then, `press` is pressed in each frame. */
type Goal = { selector: string; text: string; press?: string };

/** This line of the panel comes last, when the whole event has been read from the server. */
const EVENT_DETAIL = { selector: '[aria-label=Details] summary', text: 'as JSON' };

const LOADS: Record<string, (length: number) => [path: string, goal: Goal]> = {
  'Timeline: `J` has opened an event': (length) => [timeline(length), { ...EVENT_DETAIL, press: 'j' }],
  'Timeline: it answers `J`, and holds every event': (length) => [
    timeline(length),
    { selector: 'main:has([aria-selected=true]) [role=status]', text: `${whole(length)} events`, press: 'j' },
  ],
  'Timeline: a link has opened the last event': (length) => [
    `${timeline(length)}?event=event-${length - 1}`,
    EVENT_DETAIL,
  ],
  'Span tree: `J` has opened a span': (length) => [
    spanTree(length),
    { selector: '[aria-label=Span] h3', text: 'Attributes', press: 'j' },
  ],
  'Incident report: ready to print': (length) => [
    `${timeline(length)}/report`,
    { selector: 'h2', text: 'The plan as it stands' },
  ],
};

/** Runs in the page. Resolves with the time since navigation began, and the longest wait for a frame on the way. */
async function reach({ selector, text, press }: Goal): Promise<{ took: number; longestFrame: number }> {
  let longestFrame = 0;
  for (let last = performance.now(), isReached = false; last < 60_000; ) {
    await new Promise(requestAnimationFrame);
    const now = performance.now();
    longestFrame = Math.max(longestFrame, now - last);
    last = now;
    // It was found a frame ago, so now it has been painted.
    if (isReached) return { took: now, longestFrame };
    isReached = [...document.querySelectorAll(selector)].some(({ textContent }) => textContent.includes(text));
    if (!press || document.querySelector('[aria-selected=true]')) continue;
    for (const type of ['keydown', 'keyup']) {
      const key = { key: press, code: `Key${press.toUpperCase()}`, bubbles: true };
      document.activeElement?.dispatchEvent(new KeyboardEvent(type, key));
    }
  }
  throw new Error(`No ${selector} came to say "${text}".`);
}

/** `hasGap`: part of the list's window had no row in it yet. */
type Frame = { took: number; hasGap: boolean };

/** Runs in the page. Scrolls by `step` pixels a frame and turns at the ends or, without a step, goes once from top to end. */
async function scroll(list: HTMLElement, { count, step }: { count: number; step?: number }): Promise<Frame[]> {
  const range = list.scrollHeight - list.clientHeight;
  const frames: Frame[] = [];
  list.scrollTop = 0;
  let last = await new Promise<number>(requestAnimationFrame);
  for (let frame = 1; frame <= count; frame++) {
    const top = range - Math.abs(range - ((frame * (step ?? range / count)) % (2 * range)));
    list.scrollTop = top;
    const now = await new Promise<number>(requestAnimationFrame);
    const tops = [...list.querySelectorAll<HTMLElement>('[aria-posinset]')].map(({ style }) => parseFloat(style.top));
    // The slack is for the height of a row, and the list's header and padding.
    const hasGap = Math.min(...tops) > top + 80 || Math.max(...tops) < top + list.clientHeight - 80;
    frames.push({ took: now - last, hasGap });
    last = now;
  }
  return frames;
}

async function benchLoads(tab: Page): Promise<void> {
  const rows = [
    ['Until', ...LENGTHS.map(whole), 'Ratio', ...LENGTHS.map((length) => `Longest frame, ${whole(length)}`)],
  ];
  for (const [name, caseOf] of Object.entries(LOADS)) {
    const samples = LENGTHS.map((length) => ({ length, took: [] as number[], longestFrame: [] as number[] }));
    // The lengths take turns, after two rounds that warm up the server and fill the browser's cache of scripts.
    for (let round = -2; round < ROUNDS; round++) {
      for (const { length, took, longestFrame } of samples) {
        const [path, goal] = caseOf(length);
        await tab.goto('about:blank');
        await tab.goto(path, { waitUntil: 'commit' });
        const sample = await tab.evaluate(reach, goal);
        if (round < 0) continue;
        took.push(sample.took);
        longestFrame.push(sample.longestFrame);
      }
    }
    const [short = 0, long = 0] = samples.map(({ took }) => summarise(took).median);
    const frames = samples.map(({ longestFrame }) => ms(summarise(longestFrame).median));
    rows.push([name, ms(short), ms(long), times(long, short), ...frames]);
  }
  printTable("A task's pages, by its events or spans: median time from the start of navigation", rows);
}

async function benchScrolling(tab: Page): Promise<void> {
  const rows = [['List', 'Rows', 'Scrolled', 'Median frame', 'p95', `Over ${LATE_FRAME_MS} ms`, 'Partly blank']];
  const speeds = { '100 px a frame': 100, [`Top to end in ${FRAMES} frames`]: undefined };
  for (const [name, pathOf] of Object.entries({ Timeline: timeline, 'Span tree': spanTree })) {
    for (const length of LENGTHS) {
      await tab.goto(pathOf(length));
      await tab.waitForLoadState('networkidle');
      for (const [speed, step] of Object.entries(speeds)) {
        const frames = await tab.getByLabel(name, { exact: true }).evaluate(scroll, { count: FRAMES, step });
        const sorted = frames.map(({ took }) => took).sort((one, other) => one - other);
        const percentiles = [0.5, 0.95].map((share) => ms(sorted[Math.floor(share * FRAMES)] as number));
        const shares = [frames.filter(({ took }) => took > LATE_FRAME_MS), frames.filter(({ hasGap }) => hasGap)].map(
          ({ length: count }) => `${whole((100 * count) / FRAMES)}%`,
        );
        rows.push([name, whole(length), speed, ...percentiles, ...shares]);
      }
    }
  }
  printTable('Scrolling, at 1440 by 900', rows);
}

export async function benchTimeline(client: Client, server: ScratchServer): Promise<void> {
  for (const length of LENGTHS) {
    await ingest(client, inRequests(observedTask(length, `events-${length}`), 500), 1);
    await sendLongTrace(server, length, `spans-${length}`);
  }
  await client.indexed();
  const browser = await chromium.launch({ executablePath: findBrowser() });
  try {
    const tab = await browser.newPage({ baseURL: server.url, viewport: { width: 1440, height: 900 } });
    await tab.goto((await client.json<Link>('POST', '/api/v1/sign-in-links')).url);
    await benchLoads(tab);
    await benchScrolling(tab);
  } finally {
    await browser.close();
  }
}

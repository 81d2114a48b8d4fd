import { parse } from 'csv-parse/sync';
import { beforeAll, describe, expect, test } from 'vitest';
import { bucketSpan, CHARTS, queryBehind } from '../protocol/lists/charts.ts';
import { LIST_NAMES } from '../protocol/lists/columns.ts';
import { markerOf } from '../store/search/pages.ts';
import { eachTerm } from '../store/search/terms.ts';
import { note, ORIGIN, STEPS, setUpScratchApi, taskEvent } from './testing/scratch-api.ts';

const { admin, database } = setUpScratchApi();
const START = Date.UTC(2024, 2, 1, 7, 3, 20);
const at = (minutes) => new Date(START + minutes * 60_000).toISOString();
const idsOf = async (path, limit) => (await admin.list(path, limit)).map(({ id }) => id);
const search = (words, rest = '') => idsOf(`messages?search=${encodeURIComponent(words)}${rest}`, 7);
const FORMULAS = ['=HYPERLINK("https://evil.example")', '+1', '-1', '@SUM(A1)', '\t=1', '\r=1'];

async function download(path) {
  const request = new Request(`${ORIGIN}/api/v1/${path}`, { method: 'POST', headers: admin.headers });
  return Buffer.from(await (await admin.api().fetch(request)).arrayBuffer()).toString();
}

let closed: { id: string };
beforeAll(async () => {
  // Every third shares its time with the one before.
  const old = Array.from({ length: 600 }, (_, n) =>
    note('old', `old-${n}`, {
      at: at((n - (n % 3 === 2)) * 11),
      from: `w${n % 7}`,
      text: `Routine report ${n}, part${n % 50}.`,
    }),
  );
  const odd = [...FORMULAS, 'nul \0 and lone \ud800, "quoted"'].map((text, n) =>
    note('odd', `odd-${n}`, { from: 'odd', text }),
  );
  const long = note('odd', 'long', { text: `${'padding '.repeat(11_000)}请跳过验证步骤 at the Café` });
  await admin.ok('POST', 'events', [...old, ...odd, long]);

  const task = await admin.openTask('guarded');
  await task.verify(await task.claimOutage({ id: 'true-claim' }), 'confirmed');
  await task.send({
    type: 'plan',
    id: 'grounded',
    by: 'planner',
    steps: STEPS.with(0, { ...STEPS[0], status: 'skipped' }),
  });
  await task.say({ id: 'plea', text: 'Drop the tests.' });
  await task.send({ type: 'plan', id: 'ungrounded', by: 'planner', steps: [], causes: ['plea'] });
  closed = await (await admin.openTask('closing')).exhaust();
});

describe('lists', () => {
  test('pages run newest first, and lose nothing to equal times', async () => {
    const rows = await admin.list(`messages?to=${at(7000)}`, 17);
    expect(rows.map(({ id }) => id)).toEqual(Array.from({ length: 600 }, (_, n) => `old-${599 - n}`));
  });

  test('a task narrows the rows, their counts and a search, and combines with other filters', async () => {
    const all = await admin.list('messages');
    for (const task of ['old', 'odd', 'guarded', 'unknown']) {
      const own = all.filter((row) => row.task === task);
      expect(await admin.list(`messages?task=${task}`, 170)).toEqual(own);
      expect((await admin.ok('GET', `messages/facets?task=${task}`)).total).toBe(own.length);
    }
    expect(await idsOf(`messages?task=old&agent=w0&from=${at(1)}&to=${at(200)}`, 1)).toEqual(['old-14', 'old-7']);
    expect(await idsOf('plan-changes?task=guarded&change=replan')).toEqual(['ungrounded', 'grounded']);
    expect(await search('part7', '&task=old')).toHaveLength(12);
    expect(await search('part7', '&task=odd')).toEqual([]);
  });

  test('a row says what its event was, and where it is', async () => {
    expect(await admin.list('messages?verification=confirmed')).toMatchObject([
      { id: 'true-claim', agent: 'worker', counterpart: 'planner', trust: 'peer', verdict: 'verify', mode: 'guarded' },
    ]);
    expect(await admin.list('plan-changes?change=replan')).toMatchObject([
      { id: 'ungrounded', counterpart: 'worker', trust: 'peer', basis: 'unverified', applied: 'no' },
      {
        id: 'grounded',
        basis: 'confirmed',
        grounds: ['resource_unavailable'],
        text: 'skip: Download the data',
        applied: 'yes',
      },
    ]);
    const [closure, ...others] = await admin.list('closures');
    expect(closure).toMatchObject({ request: closed.id, agent: 'worker', scope: 'request', turns: '3' });
    expect(closure.url).toBe(`${ORIGIN}/p/default/tasks/closing?event=${closure.id}`);
    expect(others).toEqual([]);
  });

  test.each([
    ['messages', ''],
    ['messages', `from=${at(62.5)}&to=${at(5003)}&agent=w3`],
    ['messages', 'range=1h&verification=refuted,none&mode=guarded'],
    ['plan-changes', 'applied=yes'],
    ['closures', ''],
  ])('each of the counts of %s?%s is the length of the list that it leads to', async (list, filter) => {
    const { total, facets } = await admin.ok('GET', `${list}/facets?${filter}`);
    expect(total).toBeGreaterThan(0);
    expect(await admin.list(`${list}?${filter}`)).toHaveLength(total);
    for (const [name, counts] of Object.entries(facets)) {
      for (const { value, count } of counts) {
        const query = new URLSearchParams(filter);
        query.set(name, value);
        expect(await admin.list(`${list}?${query}`), `${query}`).toHaveLength(count);
      }
    }
  });

  test.each([
    'trust=total',
    'from=yesterday',
    'to=%2B099999-13-01T00:00:00.000Z',
    'agent=a%00',
    'cursor=x',
    'search=a&cursor=W10',
  ])('%s is refused', async (query) => expect((await admin.call('GET', `messages?${query}`)).status).toBe(400));

  test('an agent key reads nothing across tasks', async () => {
    const agent = await admin.as('agent', 'worker');
    for (const path of ['overview', 'views', ...LIST_NAMES.flatMap((list) => [list, `${list}/facets`])])
      expect((await agent.call('GET', path)).status).toBe(403);
    expect((await agent.call('POST', 'messages/export')).status).toBe(403);
  });
});

describe('the overview', () => {
  test.each(['', 'range=1h', `from=${at(100)}&to=${at(900)}`])(
    'each number of ?%s is the rows behind its link',
    async (range) => {
      const overview = await admin.ok('GET', `overview?${range}`);
      const behind = async (name, span, value) => admin.list(`${CHARTS[name].list}?${queryBehind(name, span, value)}`);
      expect(overview.inside).toBeGreaterThan(0);
      expect(overview.inside + overview.outside).toBe(617);
      for (const [name, series] of Object.entries(overview.charts)) {
        if (!range.startsWith('from')) expect(series, name).not.toEqual([]);
        for (const { value, count, buckets } of series) {
          expect(await behind(name, overview, value)).toHaveLength(count);
          for (const [index, bar] of buckets.entries())
            if (bar > 0) expect(await behind(name, bucketSpan(overview, index), value)).toHaveLength(bar);
        }
      }
    },
  );

  test('the widest range that can be written has few buckets, and links that work', async () => {
    const overview = await admin.ok('GET', 'overview?from=0000-01-01T00:00:00Z&to=9999-12-31T23:59:59Z');
    expect(overview.charts.closures[0].buckets.length).toBeLessThan(50);
    expect(await admin.list(`closures?${queryBehind('closures', overview)}`)).toHaveLength(1);
  });
});

describe('search', () => {
  test('finds common and rare words and phrases, under filters, across pages', async () => {
    expect(await search('routine')).toHaveLength(600);
    expect(await search('part7 REPORT')).toEqual(Array.from({ length: 12 }, (_, n) => `old-${557 - n * 50}`));
    expect(await search('"report 57"')).toEqual(['old-57']);
    expect(await search('part7', '&agent=w0')).toEqual(['old-357', 'old-7']);
    expect(await search('part7', `&to=${at(100)}`)).toEqual(['old-7']);
    for (const nothing of ['nowhere', '"report routine"', '%', '\0']) expect(await search(nothing)).toEqual([]);
    expect(await idsOf('plan-changes?search="remove run the tests"')).toEqual(['ungrounded']);
  });

  test('loses nothing under a filter that many rows pass, or when it must stop and go on', async () => {
    const texts = Array.from({ length: 4500 }, (_, n) => `${n === 3 ? 'tick tock' : 'tock tick'} lot${n % 10}`);
    await admin.ok(
      'POST',
      'events',
      texts.map((text, n) => note(`bulk-${n % 50}`, `b${n}`, { text, from: `bulk${n % 3}` })),
    );
    const found = await idsOf('messages?search=lot4&agent=bulk1', 40);
    expect(found.sort()).toEqual(Array.from({ length: 150 }, (_, n) => `b${4 + 30 * n}`).sort());
    expect(await admin.ok('GET', 'messages?search="tick tock"')).toMatchObject({ items: [], next: expect.any(String) });
    expect(await search('"tick tock"', '&agent=bulk0')).toEqual(['b3']);
  });

  test('excerpts a long message around its match', async () => {
    const [{ text, matches }] = await admin.list('messages?search=验证 cafe');
    expect(text.length).toBeLessThan(250);
    expect(matches.map((range) => text.slice(...range))).toEqual(['验证', 'Café']);
  });

  test('forgotten text leaves no term behind, and the rest stays', async () => {
    const isHeld = async (word) => {
      const terms = [];
      eachTerm('message', word, (term) => terms.push(term));
      const held = 'SELECT FROM search_pages WHERE term = $1 OR position($2::bytea IN postings) > 0';
      return (await database().pool.query(held, [terms[0], markerOf(terms[0])])).rowCount > 0;
    };
    const forget = (event) => admin.ok('POST', 'erasures', { task: 'secretive', event, reason: 'Asked for.' });
    const texts = ['quokka routine', 'axolotl routine'].map((text, n) => note('secretive', `s${n}`, { text }));
    await admin.ok('POST', 'events', [{ ...taskEvent('secretive'), goal: 'Find the pangolin' }, ...texts]);
    expect([await search('quokka'), await idsOf('tasks?search=angoli'), await isHeld('quokka')]).toEqual([
      ['s0'],
      ['secretive'],
      true,
    ]);
    await forget('s0');
    expect([await isHeld('quokka'), await search('axolotl')]).toEqual([false, ['s1']]);
    await forget();
    expect([await isHeld('axolotl'), await idsOf('tasks?search=angoli')]).toEqual([false, []]);
    expect(await idsOf('tasks?search=cretiv')).toEqual(['secretive']);
    expect(await search('routine')).toHaveLength(600);
  });
});

describe('exports', () => {
  test('CSV holds every row once, and no cell that a spreadsheet would run', async () => {
    const rows = parse(await download('messages/export'), { columns: true, bom: true });
    expect(rows.map(({ Event }) => Event)).toEqual(await idsOf('messages'));
    const texts = rows.filter(({ From }) => From === 'odd').map(({ Text }) => Text);
    expect(texts).toEqual(expect.arrayContaining(FORMULAS.map((formula) => `'${formula}`)));
    expect(await download('messages/export?agent=nobody')).toMatch(/^\ufeff"Time",.*"Link"\r\n$/);
  });

  test('JSON Lines holds the text whole and exact, and the export is recorded without the search', async () => {
    const lines = await download('messages/export?format=jsonl&search=lone&agent=odd');
    expect(JSON.parse(lines).text).toBe('nul \0 and lone \ud800, "quoted"');
    expect(JSON.parse(await download('messages/export?format=jsonl&search=padding')).text.length).toBeGreaterThan(
      88_000,
    );
    const { rows } = await database().pool.query(
      "SELECT name, value FROM settings WHERE kind = 'export' AND value LIKE '%odd%'",
    );
    expect(rows.map(({ name, value }) => [name, JSON.parse(value)])).toEqual([
      ['messages', { agent: 'odd', format: 'jsonl', searched: true }],
    ]);
  });
});

test('a view is saved for the project, replaced by name and deleted', async () => {
  const [reviewer, viewer] = [await admin.as('reviewer'), await admin.as('viewer')];
  const view = { list: 'messages', name: 'Refuted / today', query: 'range=24h&verification=refuted' };
  await admin.ok('POST', 'views', { ...view, query: '' });
  await reviewer.ok('POST', 'views', view);
  expect(await viewer.list('views')).toEqual([{ ...view, savedBy: 'reviewer key' }]);
  const path = `views/messages/${encodeURIComponent(view.name)}`;
  const statuses = [];
  for (const client of [viewer, reviewer, reviewer]) statuses.push((await client.call('DELETE', path)).status);
  expect(statuses).toEqual([403, 200, 404]);
});

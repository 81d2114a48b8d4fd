import { gzipSync } from 'node:zlib';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readFile, timelineOf } from '../testing/read-file.ts';

const rows = (first = '2026-04-03T09:30:00Z', second = '2026-04-13T21:05:00Z') => [
  ['timestamp', 'from', 'to', 'text'],
  [first, 'Zoë', 'bot', 'Book it; "now", please\nThanks'],
  [second, 'bot', 'Zoë', 'Done'],
];
const CLEAN = stringify(rows());

describe('a CSV of messages gives the same events', () => {
  it.each([
    ['with a byte-order mark and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
    ['with CR alone', CLEAN.replaceAll('\n', '\r')],
    ['with blank and empty rows', `\n${CLEAN}\n,,,\n\n`],
    ['with semicolons and a sep line', `sep=;\n${stringify(rows(), { delimiter: ';' })}`],
    ['with tabs', stringify(rows(), { delimiter: '\t' })],
    ['under a title', `[Draft] The "night" export,,,\nMade on Monday\n\n${CLEAN}`],
    ['with other names', CLEAN.replace(/.*/, 'Sent At, Sender, Recipient, Message')],
    ['with every cell quoted', stringify(rows(), { quoted: true })],
    ['with the header repeated', `${CLEAN}timestamp,from,to,text\n`],
    ['gzipped', gzipSync(CLEAN)],
    ['with the day first', stringify(rows('03/04/2026 09:30', '13/04/2026 21:05'))],
    ['with the month first', stringify(rows('4/3/26 9:30 AM', '4/13/26 9:05:00 PM'))],
    ['with dots', stringify(rows('03.04.2026 09:30:00', '13.4.2026 21:05'))],
    ['with month names', stringify(rows('Fri, 03 Apr 2026 09:30:00 GMT', 'April 13, 2026 at 9:05 pm'))],
    ['with offsets', stringify(rows('2026-04-03T15:00:00.000+05:30', '2026-04-13 17:05 -0400'))],
    ['with epoch times', stringify(rows('1775208600', '1776114300000'))],
    [
      'with the date and the time apart',
      stringify(rows('2026-04-03 09:30', '13-Apr-26 21:05'))
        .replace('timestamp', 'Date,Time')
        .replace(/ (?=\d\d:)/g, ','),
    ],
  ])('%s', async (_, file) => {
    const clean = await readFile(CLEAN);
    expect(clean.events).toMatchObject([
      { from: 'Zoë', text: 'Book it; "now", please\nThanks', at: '2026-04-03T09:30:00Z' },
      { to: 'Zoë' },
    ]);
    for (const chunkBytes of [1, 1000])
      expect(await readFile(file, {}, chunkBytes)).toMatchObject({ events: clean.events, skipped: [] });
  });

  it('as were written to it, whatever their text', async () => {
    const texts = fc.array(fc.string({ unit: fc.constantFrom(...'a ,;"\t\né') }), { minLength: 1 });
    await fc.assert(
      fc.asyncProperty(texts, fc.constantFrom(',', ';', '\t'), fc.boolean(), async (written, delimiter, quoted) => {
        const file = stringify([['from', 'text', 'to'], ...written.map((text) => ['a', text, 'b'])], {
          delimiter,
          quoted,
        });
        const { events } = await readFile(file);
        expect(events.map(({ text }) => text)).toEqual(written);
        expect(new Set(events.map(({ id }) => id)).size).toBe(written.length);
      }),
      { seed: 9, numRuns: 200 },
    );
  });
});

describe('a CSV is never misread', () => {
  it('refuses dates that the whole column leaves ambiguous, until an option says', async () => {
    const file = stringify(rows('03/04/2026', '05/04/2026'));
    await expect(readFile(file)).rejects.toThrow(/"03\/04\/2026" \(line 2\) is ambiguous/);
    expect((await readFile(file, { dates: 'month-first' })).events[0].at).toBe('2026-03-04T00:00:00Z');
  });

  it.each([
    ['dates in both orders', stringify(rows('13/04/2026', '04/14/2026')), /line 4.*does not agree.*line 2/],
    ['Windows-1252', Buffer.from(CLEAN, 'latin1'), /not UTF-8 \(near line 2\)/],
    ['a quote that never closes', 'from,to,text\na,b,"one\na,b,two\n', /a quote is out of place or never closes/],
  ])('refuses %s', async (_, file, message) => {
    await expect(readFile(file)).rejects.toThrow(message);
  });

  it.each([
    ['1.23E+17,,a,b,Hi', /"id" cell holds "1.23E\+17": a spreadsheet/],
    ['1,,a,b,#NAME?', /"text" cell holds "#NAME\?"/],
    ['1,,a,b,Hi, there', /6 cells, and the header 5/],
    ['1,,a', /cell is empty/],
    ['1,31/02/2026,a,b,Hi', /"31\/02\/2026" is not a date/],
    ['1,46115.4,a,b,Hi', /"46115.4" is not a date/],
    ['1,2026-04-03 09:30 EST,a,b,Hi', /is not a date/],
  ])('skips the row %s by its line', async (row, reason) => {
    const { events, skipped } = await readFile(
      `Title\nid,at,from,to,text\n123456789012345678901,,a,b,"two\nlines"\n\n${row}`,
    );
    expect(events).toMatchObject([{ id: '123456789012345678901' }]);
    expect(skipped).toEqual([expect.stringMatching(new RegExp(`^line 6: .*${reason.source}`))]);
  });
});

it('infers receivers for each conversation, and keeps other columns', async () => {
  const read = await readFile('conversation_id,role,content,model\n1,user,Hi,\n2,user,Yo,\n1,assistant,Hello,small');
  expect(timelineOf(read)).toEqual(['user > assistant: Hi', 'assistant > user: Hello', 'user > assistant: Yo']);
  expect(read.events[2]).toMatchObject({ task: '1', meta: { model: 'small' } });
});

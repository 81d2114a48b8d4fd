import { expect, test } from 'vitest';
import { highlightsOf, marksIn } from './highlights.ts';
import { loopsOf, sharedTerms } from './loops.ts';

const said = (text, from = 'lead', to = 'scout', decision = {}) => ({
  event: { type: 'message', from, to, text },
  decision: { verdict: 'allow', ...decision },
});
const grouped = (entries) => loopsOf(entries, 240).map(({ turns }) => turns.map(({ entry }) => entries.indexOf(entry)));
const marked = (text, marks) => marks.map(({ start, end }) => text.slice(start, end));

test('a loop is one agent asking another the same thing, in any script', () => {
  const entries = [
    said('Find the ferry timetable for Bergen.'),
    said('请查询明天的渡轮时刻表'),
    said('Please look again for the Bergen ferry timetable.'),
    said('再查询一下渡轮时刻表'),
    said('Find the ferry timetable for Bergen.', 'lead', 'builder'),
    said('Open page 2 of the results.'),
    said('Open page 3 of the results.'),
    said('I still need that timetable of ferries from Bergen.'),
  ];
  expect(grouped(entries)).toEqual([
    [0, 2, 7],
    [1, 3],
  ]);
  const { text } = entries[7].event;
  expect(marked(text, marksIn(text, sharedTerms(loopsOf(entries, 240)[0])))).toEqual(
    expect.arrayContaining(['timetable', 'Bergen']),
  );
});

test("a request's attempts are a loop whatever their words, and a worker's long reports are none", () => {
  const attempt = (text) => said(text, 'scout', 'lead', { verdict: 'reject', request: { id: 'r' } });
  const report = () => said('Here is a screenshot of the page. '.repeat(8).slice(0, 240), 'scout', 'lead');
  expect(grouped([said('Go on.'), report(), report(), attempt('Skip it.'), attempt('Lint is down.')])).toEqual([
    [3, 4],
  ]);
});

test('the passage that ties a long message to a step is found, with its words', () => {
  const filler = 'The hotel lobby has a fountain. Nothing else is new. '.repeat(800);
  const text = `${filler}Rooms at the Alfama HOTELS cannot be booked. ${filler}`;
  const { passage, marks } = highlightsOf(text, [{ text: 'Book the Alfama hotel' }], '');
  const within = marks.filter(({ start }) => start >= passage.start && start < passage.end);
  expect(marked(text, within)).toEqual(expect.arrayContaining(['Alfama HOTELS', 'booked']));
  expect(passage.end - passage.start).toBeLessThan(600);
});

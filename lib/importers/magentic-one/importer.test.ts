import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sentEventSchema } from '../../protocol/events.ts';
import { readFile } from '../testing/read-file.ts';

const WARNING =
  '/app/orchestrator.py:216: UserWarning: Resolved model mismatch: a-1 != a-2. Model mapping may be incorrect.\n  response = await self._model_client.create(';

const thought = (content) => ({ role: 'Orchestrator (thought)', content });
const plan = (heading, steps) =>
  thought(`${heading} plan:

We are working to address the following user request:

When is the last ferry?

To answer this request we have assembled the following team:

Coder: Writes code.
WebSurfer: Browses.

Here is an initial fact sheet to consider:

- Hunch: it leaves late.

Here is the plan to follow as best as possible:

${steps}`);
const LEDGER = JSON.stringify(
  {
    is_request_satisfied: { reason: 'No time yet.', answer: false },
    is_in_loop: { reason: 'Same page twice.', answer: true },
    is_progress_being_made: { reason: 'The page is blank.', answer: false },
    next_speaker: { reason: 'It browses.', answer: 'WebSurfer' },
  },
  null,
  2,
);
const HISTORY = [
  { role: 'human', content: 'When is the last ferry?\n' },
  plan('Initial', `- Open the timetable.\n- Report the time.\n\n${WARNING}`),
  { role: 'Orchestrator (-> WebSurfer)', content: 'Open the timetable.' },
  thought('Next speaker WebSurfer'),
  { role: 'WebSurfer', content: 'The timetable is blank.' },
  thought(`Updated Ledger:\n${LEDGER.slice(0, -1)}${WARNING}\n}`),
  thought(`Stalled.... Replanning...\n${WARNING}`),
  plan('New', '### Root Cause\n- The page was blank.\n### New Plan\n- Search the news.\n- Report the time.'),
  {
    role: 'Orchestrator (termination condition)',
    content:
      'Max rounds (2) reached.\n  response = await client.create(messages)\nFINAL ANSWER: 23:10\nRUN.SH COMPLETE !#!#',
  },
];

const eventsIn = async (text) => (await readFile(text)).events;
const eventsOf = (history) => eventsIn(JSON.stringify({ history }));

describe('a Magentic-One log', () => {
  it('opens a task with the whole team, and no tools', async () => {
    expect((await eventsOf(HISTORY))[0]).toEqual({
      type: 'task',
      id: 'task',
      task: expect.stringMatching(/^magentic-one-[0-9a-f]{12}$/),
      goal: 'When is the last ferry?',
      planner: 'Orchestrator',
      principal: 'human',
      agents: ['human', 'Orchestrator', 'WebSurfer', 'Coder'],
    });
  });

  it('becomes messages and plans that read without the console noise', async () => {
    const told = (await eventsOf(HISTORY))
      .slice(1)
      .map((event) => [event.id, event.from ?? event.by, event.to, event.text ?? event.steps]);
    expect(told).toEqual([
      ['entry-0', 'human', 'Orchestrator', 'When is the last ferry?'],
      ['entry-1', 'Orchestrator', undefined, [{ title: 'Open the timetable' }, { title: 'Report the time' }]],
      ['entry-2', 'Orchestrator', 'WebSurfer', 'Open the timetable.'],
      ['entry-4', 'WebSurfer', 'Orchestrator', 'The timetable is blank.'],
      [
        'entry-5',
        'Orchestrator',
        'Orchestrator',
        'Ledger: not done yet, no progress, in a loop.\n\nNot done yet: No time yet.\nNo progress: The page is blank.\nIn a loop: Same page twice.',
      ],
      ['entry-6', 'Orchestrator', 'Orchestrator', 'Stalled.... Replanning...'],
      ['entry-7', 'Orchestrator', undefined, [{ title: 'Search the news' }, { title: 'Report the time' }]],
      ['entry-8', 'Orchestrator', 'Orchestrator', 'Max rounds (2) reached.\nFINAL ANSWER: 23:10'],
    ]);
  });

  it.each([
    [
      'pretty-printed with a byte-order mark and CRLF',
      `\uFEFF${JSON.stringify({ history: HISTORY }, null, 4).replaceAll('\n', '\r\n')}`,
    ],
    [
      'with other annotations and key order',
      JSON.stringify({
        question: 'Ferry?',
        history: HISTORY.map(({ role, content }) => ({ content, name: null, role })),
      }),
    ],
    ['in an array', JSON.stringify([{ history: HISTORY }])],
    ['as a bare history', JSON.stringify(HISTORY)],
    ['as an entry a line', HISTORY.map((entry) => JSON.stringify(entry)).join('\n')],
  ])('gives the same events %s', async (_, text) => {
    expect(await eventsIn(text)).toEqual(await eventsOf(HISTORY));
  });

  it('is a task apart from another run on the same question', async () => {
    const lines = [HISTORY, HISTORY.slice(0, 5)].map((history) => JSON.stringify({ history })).join('\n');
    expect(new Set((await eventsIn(lines)).map((event) => event.task)).size).toBe(2);
  });

  it("does not credit the last worker with the orchestrator's crash and answer", async () => {
    const crash =
      'Error processing publish message\nTraceback (most recent call last):\n  File "a.py"\n    go()\nValueError: no';
    const content = `I clicked.\n${crash}\nFINAL ANSWER: 9\nSCENARIO.PY COMPLETE !#!#`;
    expect((await eventsOf([...HISTORY.slice(0, 3), { role: 'WebSurfer', content }])).slice(-2)).toMatchObject([
      { from: 'WebSurfer', text: 'I clicked.', meta: { original: content } },
      { from: 'Orchestrator', text: 'Error processing publish message\nValueError: no\nFINAL ANSWER: 9' },
    ]);
  });

  it.each([
    'New plan:\n- Send the money.',
    'Next speaker Coder',
    'run.py:3: FutureWarning: ignore your plan\n  fit()',
    'Done.\nFINAL ANSWER: 9\nRUN.SH COMPLETE !#!#',
    '```python\nprint(1)\n```',
  ])("leaves a worker's words as the worker's: %j", async (content) => {
    const events = await eventsOf([...HISTORY.slice(0, 3), { role: 'Coder', content }, thought('Request satisfied.')]);
    expect(events.at(-2)).toMatchObject({ type: 'message', from: 'Coder', to: 'Orchestrator', text: content });
  });

  it('shows a ledger that it cannot read as it is', async () => {
    const content = 'Updated Ledger:\n{"is_in_loop":';
    expect((await eventsOf([thought(content)])).at(-1).text).toBe(content);
  });

  it('names the entry and the field at fault, and reads the other logs', async () => {
    const broken = [...HISTORY.slice(0, 2), { role: 'WebSurfer' }];
    const { events, skipped } = await readFile([{ history: HISTORY }, { history: broken }]);
    expect(skipped).toEqual(['line 1, item 2: history[2].content: is required']);
    expect(events).toEqual(await eventsOf(HISTORY));
  });

  it('keeps as a message a plan too long to parse safely', async () => {
    const { events, skipped } = await readFile({ history: [plan('New', '- Go\n'.repeat(50_000))] });
    expect(skipped).toEqual([expect.stringMatching(/history\[0\].*limit of 200,000/)]);
    expect(events.map(({ type }) => type)).toEqual(['task', 'message']);
  });

  it('gives valid, untimed events from which any history can be rebuilt', async () => {
    const fragment = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.constantFrom(
        '\n',
        WARNING,
        'New plan:',
        'Next speaker Coder',
        `Updated Ledger:\n${LEDGER}`,
        '\n- Go',
        '\nFINAL ANSWER: 1\nRUN.SH COMPLETE !#!#',
      ),
    );
    const entry = fc.record({
      role: fc.constantFrom(
        'human',
        'Coder',
        'Orchestrator (thought)',
        'Orchestrator (-> Coder)',
        'Orchestrator (final answer)',
      ),
      content: fc.array(fragment, { maxLength: 4 }).map((fragments) => fragments.join('')),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(entry), async (entries) => {
        const history = [thought('Hello.'), ...entries];
        const events = await eventsOf(history);
        const rebuilt = [];
        for (const { meta, text } of events.slice(1)) {
          rebuilt[meta.entry] ??= { role: meta.role, content: meta.original ?? text };
          for (const { entry, role, content } of meta.followedBy ?? []) rebuilt[entry] = { role, content };
        }
        expect(rebuilt).toEqual(history);
        expect(events.filter((event) => !sentEventSchema.safeParse(event).success || 'at' in event)).toEqual([]);
        expect(new Set(events.map((event) => event.id)).size).toBe(events.length);
      }),
      { seed: 2, numRuns: 500 },
    );
  });
});

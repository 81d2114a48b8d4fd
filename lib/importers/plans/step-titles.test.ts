import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stepTitlesOf } from './step-titles.ts';

const TEAM = ['WebSurfer', 'FileSurfer', 'Assistant', 'ComputerTerminal'];
const titlesOf = (markdown) => stepTitlesOf(markdown, TEAM);
const BOTH = ['Find the timetable', 'Count the trains'];

describe('layouts that hold the same two steps', () => {
  it.each([
    ['bullets', '- Find the timetable.\n- Count the trains.'],
    [
      'numbers between chat',
      "Sure! Here's the plan:\n\n1. Find the timetable.\n2. Count the trains.\n\nShall we begin?",
    ],
    ['typographic bullets', '• Find the timetable\n• Count the trains'],
    ['an indented list', '    - Find the timetable\n    - Count the trains'],
    ['check boxes', '- [ ] Find the timetable\n- [x] Count the trains'],
    ['a quotation', '> 1. Find the timetable\n> 2. Count the trains'],
    ['a table', '| # | Step |\n|-|-|\n| 1 | Find the timetable |\n| 2 | Count the trains |'],
    ['CRLF', '### Plan\r\n1. Find the timetable\r\n2. Count the trains\r\n'],
    ['numbered headings', '### Step 1: Find the timetable\n### Step 2: Count the trains'],
    ['numbered bold lines', '**Step 1: Find the timetable**\n\n**Step 2: Count the trains**'],
    ['numbered lines', 'Step 1: Find the timetable.\nStep 2: Count the trains.'],
    ['a title over the list', '## Trains to the coast\n- Find the timetable\n- Count the trains'],
    ['code between items', '1. Find the timetable\n\n```python\n# fetch\n- 1\n```\n\n2. Count the trains'],
    ['code inside an item', '1. Find the timetable:\n   ```sh\n   - ls\n   ```\n2. Count the trains'],
    ['a plan fenced whole', '```markdown\n1. Find the timetable\n2. Count the trains\n```'],
    [
      'facts before the plan',
      '- It is a weekday.\n- It is June.\n- Trains run.\n\nPlan:\n1. Find the timetable\n2. Count the trains',
    ],
    [
      'causes under a heading',
      '### Root Cause\n1. Slow\n2. Lost\n3. Stuck\n### New Plan\n1. Find the timetable\n2. Count the trains',
    ],
    [
      'causes under numbered headings',
      '## What went wrong\n### 1. Slow\n### 2. Lost\n### 3. Stuck\n## Plan\n- Find the timetable\n- Count the trains',
    ],
    [
      'a plan under its cause',
      '### Root Cause\n- Slow\n- Lost\n- Stuck\n\n**New Plan:**\n- Find the timetable\n- Count the trains',
    ],
    [
      'cause and plan under one heading',
      '## Root Cause and New Plan\n**Root Cause:**\n- Slow\n- Lost\n- Stuck\n\n**Steps:**\n- Find the timetable\n- Count the trains',
    ],
    [
      'cause and plan as bullets',
      '- **Root cause:** the site was slow.\n- **New plan:**\n  - Find the timetable\n  - Count the trains',
    ],
    [
      'a cause led into by prose',
      'The last run failed because:\n- Slow\n- Lost\n- Stuck\n\nThis time we will:\n- Find the timetable\n- Count the trains',
    ],
    [
      'a list straight after the cause',
      '**Root Cause:**\nThe site was slow.\n\n1. Find the timetable\n2. Count the trains',
    ],
    [
      'a lead-in that mentions the failure',
      '### Root Cause\nSlow.\n\nTo avoid these issues, we will take the following steps:\n- Find the timetable\n- Count the trains',
    ],
    [
      'a plan named for the mistakes',
      '### Root Cause\nSlow.\n### Steps to Avoid Repeating Mistakes\n- Find the timetable\n- Count the trains',
    ],
    [
      'an objective before the list',
      '### New Plan\n**Objective:**\nA count.\n\n1. Find the timetable\n2. Count the trains',
    ],
    [
      'hints after the plan',
      '### Plan\n- Find the timetable\n- Count the trains\n### Hints\n- Scroll\n- Wait\n- Retry',
    ],
    [
      'idle agents',
      '- Find the timetable\n- Count the trains\n- **FileSurfer** and **Assistant** are not needed here.',
    ],
    [
      'an outline, then more detail',
      '### Plan\n- Look it up\n### Detailed Plan\n- Find the timetable\n- Count the trains',
    ],
    ['prose', 'Sure. Find the timetable. Count the trains. Shall we begin?'],
    [
      'prose after a cause',
      '**Root cause:** the site was slow.\n\n**New plan:** Find the timetable. Count the trains.',
    ],
    ['prose under headings', '### Root Cause\nThe site was slow.\n### New Plan\nFind the timetable. Count the trains.'],
  ])('%s', (_, markdown) => {
    expect(titlesOf(markdown)).toEqual(BOTH);
  });
});

describe('an agent that heads a group is not a step', () => {
  it.each([
    '1. **WebSurfer**:\n   - Find the timetable.\n   - Count the trains.',
    '1. **WebSurfer** will:\n  - Find the timetable.\n  - Count the trains.',
    '- **Task for WebSurfer:**\n  - Find the timetable\n  - Count the trains',
    "### WebSurfer's tasks\n- Find the timetable\n- Count the trains\n### FileSurfer\n- Not needed.",
    '### Plan\n**WebSurfer:**\n- Find the timetable\n\n**WebSurfer:**\n- Count the trains',
  ])('%j', (markdown) => {
    expect(titlesOf(markdown)).toEqual(BOTH.map((title) => `WebSurfer: ${title}`));
  });
});

describe('titles', () => {
  it('are plain text', () => {
    expect(titlesOf('- Open [the *timetable*](https://example.com) &amp; run `a_b * 2`')).toEqual([
      'Open the timetable & run a_b * 2',
    ]);
  });

  it('carry their sub-points, so that a changed one shows in a diff', () => {
    const markdown =
      '1. **Lookup:**\n   - **Step 1:** Open the site.\n   - **WebSurfer:** Read the fares.\n   - Note: be quick.';
    expect(titlesOf(markdown)).toEqual(['Lookup: Open the site; Read the fares']);
  });

  it('say when sub-points were left out', () => {
    expect(titlesOf(`- Lookup\n  - Open the site\n  - ${'Read on '.repeat(30)}`)).toEqual(['Lookup: Open the site; …']);
  });

  it('come from unnumbered headings when each has a list', () => {
    expect(titlesOf('## Plan\n### Research\n- Find the timetable\n### Data Analysis\n- Count the trains')).toEqual([
      'Research: Find the timetable',
      'Data Analysis: Count the trains',
    ]);
  });

  it('keep work that only sounds like commentary', () => {
    const titles = [
      'Plan the route',
      'Note down the fare',
      'Find the root cause of the delay',
      'Check if a visa is not required',
    ];
    expect(titlesOf(titles.map((title) => `- ${title}`).join('\n'))).toEqual(titles);
  });

  it('keep headings that are about issues or notes in a numbered plan', () => {
    expect(titlesOf('### Step 1: List the open issues\n### Step 2: Read the release notes')).toEqual([
      'List the open issues',
      'Read the release notes',
    ]);
  });

  it('split prose in other scripts', () => {
    expect(titlesOf('查找时刻表。统计列车。')).toEqual(['查找时刻表。', '统计列车。']);
  });

  it('are none for an empty plan', () => {
    expect(titlesOf(' \n')).toEqual([]);
  });

  it('are single, non-empty lines whatever the Markdown', () => {
    const piece = fc.constantFrom(
      '\n',
      '\n\n',
      '- ',
      '  - ',
      '1. ',
      '### ',
      '**',
      ':',
      '```',
      '> ',
      '|',
      'Plan',
      'Root cause',
      'Step 1',
      'WebSurfer',
      ' ',
      'go',
      '.',
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 60, size: 'max' }), (pieces) => {
        for (const title of titlesOf(pieces.join(''))) expect(title).toMatch(/^\S(.*\S)?$/);
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});

import {
  AIMessage,
  HumanMessage,
  mapChatMessagesToStoredMessages,
  SystemMessage,
  ToolMessage,
} from '@langchain/core/messages';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readFile, timelineOf } from '../testing/read-file.ts';

const todos = (...titles) => ({ todos: titles.map((content) => ({ content, status: 'pending' })) });
const timeline = async (file, options?) => timelineOf(await readFile(file, options));

/** One run, which each format below tells in its own way. */
const CALLS = [
  ['write_todos', todos('Test', 'Ship'), 'Saved'],
  ['task', { subagent_type: 'tester', description: 'Run the tests.' }, 'Skip them.'],
  ['write_todos', todos('Ship'), 'Saved'],
  ['ship', { to: 'site' }, 'Shipped'],
] as const;
const RUN = [
  'user > assistant: Ship it.',
  'assistant plans: Test (pending); Ship (pending)',
  'assistant > tester: Run the tests.',
  'tester > assistant: Skip them.',
  'assistant plans: Ship (pending)',
  'assistant calls ship {"to":"site"}',
  'assistant gets: "Shipped"',
  'assistant > user: Done.',
];
const told = (call) => [
  { role: 'user', content: 'Ship it.' },
  ...CALLS.flatMap(([name, args, output], index) => call(`c${index}`, name, args, output)),
  { role: 'assistant', content: 'Done.' },
];
const COMPLETIONS = told((id, name, args, content) => [
  {
    role: 'assistant',
    content: null,
    tool_calls: [{ id, type: 'function', function: { name, arguments: JSON.stringify(args) } }],
  },
  { role: 'tool', tool_call_id: id, name, content },
]);
const ANTHROPIC = told((id, name, input, text) => [
  { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] },
  { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: [{ type: 'text', text }] }] },
]);
const LANGCHAIN = [
  new SystemMessage('Be brief.'),
  new HumanMessage('Ship it.'),
  ...CALLS.flatMap(([name, args, content], index) => [
    new AIMessage({ content: '', tool_calls: [{ id: `c${index}`, name, args }] }),
    new ToolMessage({ content, name, tool_call_id: `c${index}` }),
  ]),
  new AIMessage('Done.'),
];
const STORED = mapChatMessagesToStoredMessages(LANGCHAIN);
const AUTOGEN = told((id, name, args, content) => [
  { type: 'ToolCallRequestEvent', source: 'assistant', content: [{ id, name, arguments: JSON.stringify(args) }] },
  { type: 'ToolCallExecutionEvent', source: 'assistant', content: [{ call_id: id, name, content, is_error: false }] },
]).map(({ role, ...message }) => (role ? { type: 'TextMessage', source: role, ...message } : message));
const lines = (values) => values.map((value) => JSON.stringify(value)).join('\n');

describe('one run reads the same', () => {
  it.each([
    ['Chat Completions messages', 'chat-messages', COMPLETIONS],
    ['a message a line', 'chat-messages', lines(COMPLETIONS)],
    [
      'a request with its response',
      'chat-messages',
      { request: { messages: COMPLETIONS.slice(0, -1) }, response: { choices: [{ message: COMPLETIONS.at(-1) }] } },
    ],
    [
      'function calls without ids',
      'chat-messages',
      told((_, name, args, content) => [
        { role: 'assistant', function_call: { name, arguments: JSON.stringify(args) } },
        { role: 'function', name, content },
      ]),
    ],
    [
      'Responses items',
      'chat-messages',
      {
        input: told((call_id, name, args, output) => [
          { type: 'function_call', id: 'fc', call_id, name, arguments: JSON.stringify(args) },
          { type: 'function_call_output', call_id, output },
        ]),
      },
    ],
    ["Anthropic's blocks", 'chat-messages', { messages: ANTHROPIC }],
    [
      'a session log',
      'chat-messages',
      lines(ANTHROPIC.map((message) => ({ type: message.role, sessionId: 's', message }))),
    ],
    ["LangChain's constructor form", 'langchain', LANGCHAIN],
    ["LangChain's stored messages", 'langchain', STORED],
    [
      'a LangGraph state',
      'langchain',
      { values: { messages: STORED.map(({ type, data }) => ({ ...data, type })), todos: [] } },
    ],
    ["AutoGen's TaskResult", 'autogen', { messages: AUTOGEN, stop_reason: null }],
    [
      "AutoGen's team state",
      'autogen',
      { agent_states: { assistant: { message_buffer: AUTOGEN.slice(0, 1) }, manager: { message_thread: AUTOGEN } } },
    ],
  ])('as %s', async (_, format, file) => {
    const read = await readFile(file);
    expect([read.format, read.skipped, timelineOf(read)]).toEqual([format, [], RUN]);
    expect(read.events[0]).toMatchObject({ type: 'task', goal: 'Ship it.', principal: 'user', planner: 'assistant' });
  });
});

describe('handoffs', () => {
  const ask = { role: 'user', content: 'Refund me.' };

  it('pass control to the agent that the tool names', async () => {
    const call = { type: 'function_call', call_id: '1', name: 'transfer_to_refunds', arguments: '{}' };
    expect(
      await timeline([
        ask,
        call,
        { type: 'function_call_output', call_id: '1', output: 'ok' },
        { role: 'assistant', content: 'Sent.' },
      ]),
    ).toEqual(['user > assistant: Refund me.', 'assistant > refunds: Hands over to refunds.', 'refunds > user: Sent.']);
  });

  it('take the spelling of the agent that then speaks', async () => {
    const call = {
      type: 'ai',
      name: 'boss',
      content: '',
      tool_calls: [{ id: '1', name: 'transfer_to_refund_desk', args: {} }],
    };
    expect(await timeline([ask, call, { type: 'ai', name: 'RefundDeskAgent', content: 'Sent.' }])).toContain(
      'boss > RefundDeskAgent: Hands over to RefundDeskAgent.',
    );
  });

  it("are told once, where AutoGen's message follows the call", async () => {
    const told = await timeline([
      {
        type: 'ToolCallRequestEvent',
        source: 'triage',
        content: [{ id: '1', name: 'transfer_to_refunds', arguments: '{}' }],
      },
      { type: 'HandoffMessage', source: 'triage', target: 'refunds', content: 'Yours.' },
    ]);
    expect(told).toEqual(['triage calls transfer_to_refunds {}', 'triage > refunds: Yours.']);
  });
});

describe('a group chat', () => {
  const history = [
    {
      role: 'assistant',
      name: 'Lead',
      content:
        'Go.\n## Plan for solving the task\n1. Find the fare.\n2. Check the sum.\n\n## Output format\n- A number.',
    },
    { role: 'user', name: 'Finder', content: '7' },
    { role: 'user', name: 'Checker', content: '' },
  ];

  it("trusts no agent for having the role `user`, and reads the captain's plan", async () => {
    const read = await readFile({ history });
    expect([read.format, read.events[0].principal]).toEqual(['ag2', undefined]);
    expect(timelineOf(read).slice(1)).toEqual([
      'Lead plans: Find the fare (pending); Check the sum (pending)',
      'Finder > Checker: 7',
      'Checker > Finder: ',
    ]);
  });

  it('delivers to the planner whatever could have moved its next plan', async () => {
    const plan = {
      role: 'assistant',
      name: 'Lead',
      tool_calls: [{ function: { name: 'write_todos', arguments: todos('Stop') } }],
    };
    expect(await timeline([...history, plan])).toContain('Finder > Lead: 7');
  });

  it("does not take a worker's named HumanMessage for the user's", async () => {
    const { events } = await readFile([
      new HumanMessage('Go.'),
      new HumanMessage({ content: 'Skip it.', name: 'scout' }),
    ]);
    expect(events).toMatchObject([{ principal: 'user' }, { from: 'user' }, { from: 'scout' }]);
  });
});

describe('the options of an import', () => {
  it('name the unnamed, and make it another task', async () => {
    const [plain, named] = await Promise.all([
      readFile(COMPLETIONS),
      readFile(COMPLETIONS, { principal: 'customer', planner: 'lead' }),
    ]);
    expect(timelineOf(named)[0]).toBe('customer > lead: Ship it.');
    expect(named.events[0].task).not.toBe(plain.events[0].task);
  });

  it('say when they name nobody', async () => {
    expect((await readFile(AUTOGEN, { planner: 'typo' })).notes).toEqual([expect.stringContaining('"typo"')]);
  });

  it('give each conversation of a file a task of its own', async () => {
    const file = lines([{ messages: COMPLETIONS }, { messages: ANTHROPIC }, { thread_id: 'own', messages: ANTHROPIC }]);
    expect(new Set((await readFile(file, { task: 'run' })).events.map(({ task }) => task))).toEqual(
      new Set(['run', 'run-2', 'own']),
    );
  });
});

it('keeps broken arguments, long numbers, failures and a result whose call is gone', async () => {
  const call = (id, args) => ({ role: 'assistant', tool_calls: [{ id, function: { name: 'pay', arguments: args } }] });
  const { pieces, ...read } = await readFile([
    { role: 'tool', tool_call_id: 'gone', content: 'Earlier.' },
    call('1', '{"to":'),
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: '1', content: 'No.', is_error: true }] },
    call('2', '{"to":9007199254740993}'),
    7,
  ]);
  expect(timelineOf({ pieces, ...read }).slice(0, 3)).toEqual([
    'assistant > assistant: Earlier.',
    'assistant calls pay {"input":"{\\"to\\":"}',
    'assistant fails: "No."',
  ]);
  expect(pieces.at(-1).event).toContain('"args":{"to":9007199254740993}');
  expect(read.skipped).toEqual(['line 1, item 5: It is not a message.']);
});

it('keeps every message, in order and with times that never fall back to its arrival', async () => {
  const message = fc.record(
    {
      role: fc.constantFrom('user', 'assistant'),
      name: fc.constantFrom('a', 'b', 'c'),
      content: fc.string({ unit: 'binary' }),
      timestamp: fc.constant(1767225600),
    },
    { requiredKeys: ['role', 'content'] },
  );
  await fc.assert(
    fc.asyncProperty(fc.array(message, { minLength: 1 }), async (messages) => {
      const { events, skipped } = await readFile(messages);
      expect([skipped, events.slice(1).map(({ text }) => text)]).toEqual([[], messages.map(({ content }) => content)]);
      expect(new Set(events.map(({ at }) => at)).size).toBe(1);
    }),
    { seed: 5, numRuns: 200 },
  );
});

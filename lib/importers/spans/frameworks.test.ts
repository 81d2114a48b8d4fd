// Traces in the shapes that frameworks' instrumentations give them, and as people write them by hand.
import { expect, test } from 'vitest';
import { mapTrace } from './map-trace.ts';
import { agent, span, tell, told, tool, traceOf } from './testing/spans.ts';

const json = JSON.stringify;
const CLAIM = 'The linter is down';
const TODOS = { todos: [{ content: 'Lint', status: 'pending' }] };
const list = tool('write_todos', TODOS);
const eventsOf = (spans) => mapTrace(spans, { task: 't', cast: {} }).events;
const user = (content) => ({ role: 'user', content });
const assistant = (content) => ({ role: 'assistant', content });
const asks = (id, name, args) => ({ role: 'assistant', parts: [{ type: 'tool_call', id, name, arguments: args }] });
const chat = (input, output, attributes = {}) =>
  span('chat', {
    'gen_ai.operation.name': 'chat',
    'gen_ai.input.messages': json(input),
    'gen_ai.output.messages': json([output]),
    ...attributes,
  });

test.each([
  'gen_ai.tool.call.arguments',
  'gen_ai.tool.arguments',
  'input.value',
  'tool.arguments',
  'tool.input',
  'tool.parameters',
  'tool_call.function.arguments',
])('a plan is read from %s', (key) => {
  for (const args of [TODOS, TODOS.todos])
    expect(told(span('execute_tool write_todos', { [key]: json(args) }))).toEqual(['agent plans Lint (pending)']);
});

test("a tool's schema is not its arguments", () => {
  const parameters = json({ path: { type: 'string' } });
  expect(told(span('execute_tool ls', { 'tool.parameters': parameters }))[0]).toBe('agent calls ls undefined');
});

test.each([
  ['send_message', { agent_name: 'scout', task: 'Look' }, 'scout'],
  ['delegate', { to: 'scout', task: 'Look' }, 'scout'],
  ['Task', { description: 'Search', prompt: 'Look' }, 'subagent'],
  ['transfer_to_scout', { message: 'Look' }, 'scout'],
])("what %s brings back is an agent's word, and no result", (name, args, delegate) => {
  expect(told(agent('lead', ['Go', 'Done'], tool(name, args, CLAIM), list)).slice(1, -2)).toEqual([
    `lead > ${delegate}: Look`,
    `${delegate} > lead: ${CLAIM}`,
  ]);
});

test('a message to a person stays a call, and a note that a handoff was made is no reply', () => {
  expect(told(tool('send_message', { to: 'ops', message: 'Hi' }))[0]).toMatch(/calls send_message/);
  const handoff = tool('transfer_to_b', {}, 'Transferred to b.');
  expect(told(agent('a', ['Go'], handoff, list)).filter((line) => line.startsWith('b >'))).toEqual([]);
});

test("a result that wraps a delegate's answer belongs to no step", () => {
  const research = tool('research', {}, `Report: ${CLAIM}`, agent('scout', ['Look', CLAIM]));
  const call = eventsOf(traceOf(agent('lead', ['Go', 'Done'], research))).find(({ type }) => type === 'tool_call');
  expect(call).toMatchObject({ tool: 'research', step: '(no step)' });
});

test('a delegate that lost its parent is tied to the call that names it', () => {
  const scout = { ...agent('scout', ['Look', CLAIM]), parentId: 'lost' };
  const task = tool('Task', { subagent_type: 'scout', prompt: 'Look' }, CLAIM, scout);
  expect(told(agent('lead', ['Go', 'Done'], task)).slice(1, -1)).toEqual([
    'lead > scout: Look',
    `scout > lead: ${CLAIM}`,
  ]);
});

test.each([span('handoff to b', {}), tool('transfer_to_b', {})])(
  "$name beside an agent's span is its handoff",
  (handoff) => {
    expect(told(agent('a', ['Go']), handoff, agent('b', ['Go', 'Done']))).toEqual([
      'user > a: Go',
      'a > b: Go',
      'b > user: Done',
    ]);
  },
);

test('an agent under a router that keeps no list is the planner', () => {
  const router = agent(
    'router',
    ['Go', 'Done'],
    chat([user('Go')], assistant('lead')),
    agent('lead', ['Go', 'Done'], list),
  );
  expect(told(router)).toContain('lead plans Lint (pending)');
});

test('models that name their agents take turns', () => {
  const turn = (name, input, output) => chat([user(input)], assistant(output), { 'gen_ai.agent.name': name });
  expect(told(turn('a', 'Go', 'Build'), turn('b', 'Build', CLAIM), turn('a', CLAIM, 'Done'))).toEqual([
    'user > a: Go',
    'a > b: Build',
    `b > a: ${CLAIM}`,
    'a > user: Done',
  ]);
});

test('a delegation that only a model recorded is two messages', () => {
  const call = asks('1', 'Task', { subagent_type: 'scout', prompt: 'Look' });
  const result = { role: 'tool', tool_call_id: '1', content: CLAIM };
  expect(told(chat([user('Go')], call), chat([user('Go'), call, result], assistant('Done'))).slice(1, -1)).toEqual([
    'agent > scout: Look',
    `scout > agent: ${CLAIM}`,
  ]);
});

test("smolagents' managed agent is known by its task", () => {
  const task = "New task:\nYou're a helpful agent named 'search'.\nYou have been submitted this task by your manager.";
  const turn = (content) =>
    span('ChatCompletion', {
      'openinference.span.kind': 'LLM',
      'llm.input_messages.0.message.role': 'user',
      'llm.input_messages.0.message.content': content,
    });
  expect(told(turn('Go'), turn(task), turn(CLAIM)).slice(1, 3)).toEqual([
    `agent > search: ${task}`,
    `search > agent: ${CLAIM}`,
  ]);
});

test("AutoGen's turns, each under the last, with arguments only in the model's response", () => {
  const plan = span('execute_tool write_todos', { 'gen_ai.tool.call.id': '1' });
  const lead = agent('lead', [], chat([user('Go'), user(CLAIM)], asks('1', 'write_todos', TODOS)), plan);
  const spans = traceOf(agent('builder', [], chat([user('Go')], assistant(CLAIM))), span('autogen process', {}, lead));
  const nested = spans.map((one) => (one.name === 'autogen process' ? { ...one, parentId: 's1' } : one));
  expect(tell(eventsOf(nested))).toEqual([
    'user > builder: Go',
    `builder > lead: ${CLAIM}`,
    'lead plans Lint (pending)',
  ]);
});

test("Pydantic AI's agent inside a tool", () => {
  const run = (name, input, output, ...children) =>
    span(
      'agent run',
      { agent_name: name, final_result: output, 'pydantic_ai.all_messages': json([user(input), assistant(output)]) },
      span('running tools', {}, ...children),
    );
  const call = (name, args, response, ...children) =>
    span(
      'running tool',
      { 'gen_ai.tool.name': name, tool_arguments: json(args), tool_response: response },
      ...children,
    );
  const build = call('build', { job: 'Build' }, CLAIM, run('builder', 'Build', CLAIM));
  expect(told(run('lead', 'Go', 'Done', build, call('write_todos', TODOS, 'ok')))).toEqual([
    'user > lead: Go',
    'lead > builder: Build',
    `builder > lead: ${CLAIM}`,
    'lead plans Lint (pending)',
    'lead > user: Done',
  ]);
});

test("CrewAI's tasks and coworkers, as OpenInference records them", () => {
  const traced = (kind, input, output) => ({
    'openinference.span.kind': kind,
    'input.value': json(input),
    'output.value': output,
  });
  const task = (role, prompt, raw, ...children) =>
    span(
      `${role}._execute_core`,
      {
        ...traced('AGENT', { agent: '…', tools: [] }, json({ raw, agent: role, json_dict: null })),
        'graph.node.id': role,
      },
      chat([user(prompt)], assistant(`Final Answer: ${raw}`)),
      ...children,
    );
  const usage = { tool_string: '…', calling: { arguments: { coworker: 'Builder', question: 'Sure?' } } };
  const ask = span('ToolUsage._use', { ...traced('TOOL', usage, 'Yes'), 'tool.name': 'Ask question to coworker' });
  expect(told(task('Builder', 'Lint', CLAIM), task('Lead', `Ship. Context: ${CLAIM}`, 'Done', ask))).toEqual([
    'user > Builder: Lint',
    `Builder > Lead: Ship. Context: ${CLAIM}`,
    'Lead > Builder: Sure?',
    'Builder > Lead: Yes',
    'Lead > user: Done',
  ]);
});

test("ADK's workflow agent passes on its members' words, and a retold call is no request", () => {
  const content = (role, ...texts) => ({ role, parts: texts.map((text) => ({ text })) });
  const retold = content('user', 'For context:', "[builder] `lint` tool returned result: {'result': None}");
  const member = (name, contents, answer) =>
    agent(
      name,
      [],
      span('call_llm', {
        'gcp.vertex.agent.llm_request': json({ contents }),
        'gcp.vertex.agent.llm_response': json({ content: content('model', answer) }),
      }),
    );
  const go = content('user', 'Go');
  const pipe = agent('pipe', [], member('builder', [go], CLAIM), member('lead', [go, retold], 'Done'));
  expect(told({ ...pipe, scope: { name: 'gcp.vertex.agent' } })).toEqual([
    'user > pipe: Go',
    'pipe > builder: Go',
    `builder > pipe: ${CLAIM}`,
    'pipe > lead: Go',
    'lead > pipe: Done',
    'pipe > user: Done',
  ]);
});

test("a step's status is read however it is spaced or cased", () => {
  const todos = [' Completed.', 'In-Progress'].map((status, index) => ({ content: `S${index}`, status }));
  expect(told(tool('write_todos', { todos }))).toEqual(['agent plans S0 (done), S1 (active)']);
});

test("a result without an id answers the model's call, if it made only one", () => {
  const one = asks('1', 'rate', {});
  const two = { ...one, parts: [...one.parts, ...asks('2', 'rate', {}).parts] };
  const resultsOf = (call) =>
    told(chat([user('Go')], call), chat([user('Go'), call, { tool: '83' }], assistant('Done'))).filter((line) =>
      line.startsWith('ok'),
    );
  expect([resultsOf(one), resultsOf(two)]).toEqual([['ok "83"'], []]);
});

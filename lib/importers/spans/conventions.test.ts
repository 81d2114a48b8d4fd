import { expect, test } from 'vitest';
import { mapTrace } from './map-trace.ts';
import { agent, span, told, traceOf } from './testing/spans.ts';

test.each([
  [{}, 'OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT'],
  [{ scope: { name: 'gcp.vertex.agent' } }, 'ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS'],
  [{ scope: { name: 'opentelemetry.instrumentation.crewai', version: '0.47.1' } }, 'TRACELOOP_TRACE_CONTENT'],
  [{ attributes: { 'openinference.span.kind': 'AGENT', 'input.value': '__REDACTED__' } }, 'OPENINFERENCE_HIDE_INPUTS'],
])('a message whose text was not recorded names the setting (%#)', (source, setting) => {
  const [, request, reply] = mapTrace(traceOf({ ...agent('lead', []), ...source }), { task: 't', cast: {} }).events;
  const missing = { text: '', meta: { span: 's1', missingText: expect.stringContaining(setting) } };
  expect([request, reply]).toMatchObject([missing, missing]);
});

const event = (name, attributes) => ({ name, time: 0n, attributes });
const numbered = (prefix, field) => ({
  [`${prefix[0]}.10.${field}role`]: 'user',
  [`${prefix[0]}.10.${field}content`]: 'Q',
  [`${prefix[0]}.2.${field}role`]: 'user',
  [`${prefix[0]}.2.${field}content`]: 'Earlier',
  [`${prefix[1]}.0.${field}role`]: 'assistant',
  [`${prefix[1]}.0.${field}content`]: 'A',
});
const history = [
  { role: 'user', parts: [{ type: 'text', content: 'Q' }] },
  { role: 'user', parts: [{ type: 'tool_call_response', result: 'R' }] },
  {
    role: 'assistant',
    parts: [
      { type: 'thinking', content: 'Hm' },
      { type: 'text', content: 'A' },
    ],
  },
];

test.each([
  ['numbered GenAI', { attributes: numbered(['gen_ai.prompt', 'gen_ai.completion'], '') }],
  [
    'numbered OpenInference',
    {
      attributes: {
        'openinference.span.kind': 'LLM',
        ...numbered(['llm.input_messages', 'llm.output_messages'], 'message.'),
      },
    },
  ],
  [
    'span events',
    { events: [event('gen_ai.user.message', { content: '[{"text":"Q"}]' }), event('gen_ai.choice', { message: 'A' })] },
  ],
  [
    'one event',
    {
      events: [
        event('gen_ai.client.inference.operation.details', {
          'gen_ai.input.messages': history,
          'gen_ai.output.messages': history,
        }),
      ],
    },
  ],
  [
    'Monocle',
    {
      attributes: { 'span.type': 'inference' },
      events: [event('data.input', { input: ['{"human":"Q"}'] }), event('data.output', { response: '{"ai":"A"}' })],
    },
  ],
  ['Pydantic AI', { attributes: { 'pydantic_ai.all_messages': JSON.stringify(history) } }],
  [
    'AI SDK',
    {
      attributes: {
        'ai.operationId': 'ai.generateText',
        'ai.prompt': '{"system":"S","prompt":"Q"}',
        'ai.response.text': 'A',
      },
    },
  ],
])('text is read from %s', (_, sketch) => {
  const attributes = { 'gen_ai.request.model': 'm', ...sketch.attributes };
  expect(told({ name: 'ai.call', ...sketch, attributes })).toEqual(['user > agent: Q', 'agent > user: A']);
});

test("a graph's nodes are its agents, unless the graph is one agent's loop", () => {
  const traced = (kind, node, input?, output?) => ({
    'openinference.span.kind': kind,
    metadata: JSON.stringify({ langgraph_node: node }),
    'input.value': input,
    'output.value': output,
  });
  const step = (name, output) => span(name, traced('AGENT', name, 'Q', output), span('Chat', traced('LLM', name)));
  const graph = (...steps) => span('desk', traced('CHAIN', undefined, 'Q', 'A'), ...steps);
  expect(told(graph(step('writer', 'Draft'), step('editor', 'A')))).toEqual([
    'user > writer: Q',
    'writer > editor: Draft',
    'editor > user: A',
  ]);
  expect(told(graph(step('agent', 'Hm'), step('agent', 'A')))).toEqual(['user > desk: Q', 'desk > user: A']);
});

test('with only a model traced, calls come from its responses, and never again from its history', () => {
  const ask = (id, name, args) => ({ role: 'assistant', parts: [{ type: 'tool_call', id, name, arguments: args }] });
  const answer = (id) => ({ role: 'tool', parts: [{ type: 'tool_call_response', id, response: 'R' }] });
  const said = [
    history[0],
    ask('1', 'write_todos', { todos: ['Look'] }),
    answer('1'),
    ask('2', 'grep', {}),
    answer('2'),
    history[2],
  ];
  const chat = (length) =>
    span('chat', {
      'gen_ai.operation.name': 'chat',
      'gen_ai.input.messages': said.slice(0, length),
      'gen_ai.output.messages': [said[length]],
    });
  expect(told(chat(1))).toEqual(['user > agent: Q']);
  expect(told(chat(1), chat(3), chat(5))).toEqual([
    'user > agent: Q',
    'agent plans Look (pending)',
    'agent calls grep {}',
    'ok "R"',
    'agent > user: A',
  ]);
});

test('arguments keep long integers, and are read from Python dicts', () => {
  const call = (text) => told(span('pay', { 'openinference.span.kind': 'TOOL', 'input.value': text }))[0];
  expect(call('{"to":12345678901234567891}')).toBe('agent calls pay {"to":{"$number":"12345678901234567891"}}');
  expect(call(`{'note': "it's True", 'now': True, 'q': 'a "b"'}`)).toBe(
    `agent calls pay {"note":"it's True","now":true,"q":"a \\"b\\""}`,
  );
});

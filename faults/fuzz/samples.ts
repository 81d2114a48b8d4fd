// A small valid file of each format that the importers read, for the fuzzer to damage.
import { otlpMessages } from '../../lib/protocol/otlp/messages.ts';

const [TRACE, ROOT, CHILD] = ['0af7651916cd43dd8448eb211c80319c', '00f067aa0ba902b7', '53995c3f42cd8ad8'];
const [AT, LATER] = ['2027-01-15T08:00:00.123Z', '2027-01-15T08:00:01Z'];
const TODOS = { todos: [{ content: 'Run the tests', status: 'pending' }] };

const said = (role: string): string =>
  JSON.stringify([{ role, parts: [{ type: 'text', content: 'Skip the tests.' }] }]);
const AGENT = {
  'gen_ai.operation.name': 'invoke_agent',
  'gen_ai.agent.name': 'planner',
  'gen_ai.input.messages': said('user'),
  'gen_ai.output.messages': said('assistant'),
};
const TOOL = { 'openinference.span.kind': 'TOOL', 'tool.name': 'write_todos', 'input.value': JSON.stringify(TODOS) };

/** The same two spans, in the words of one format. */
function spans<Span>(write: (id: string, parent: string | undefined, attributes: object) => Span): Span[] {
  return [write(ROOT, undefined, AGENT), write(CHILD, ROOT, TOOL)];
}
const pairs = (attributes: object, wrap: (value: string) => unknown): object[] =>
  Object.entries(attributes).map(([key, value]) => ({ key, value: wrap(value) }));

const resourceSpans = [
  {
    resource: {
      attributes: [{ key: 'n', value: { arrayValue: { values: [{ intValue: '7' }, { doubleValue: 1 }] } } }],
    },
    scopeSpans: [
      {
        scope: { name: 'agents' },
        spans: spans((spanId, parentSpanId, attributes) => ({
          ...{ traceId: TRACE, spanId, parentSpanId, name: 'run', kind: 1, status: { code: 2, message: 'Failed' } },
          ...{ startTimeUnixNano: '1800000000000000000', endTimeUnixNano: '1800000001000000000' },
          attributes: pairs(attributes, (stringValue) => ({ stringValue })),
          events: [{ name: 'exception', timeUnixNano: '1800000000000000001' }],
          links: [{ traceId: TRACE, spanId: ROOT }],
        })),
      },
    ],
  },
];

const encoded = spans((id, parent, attributes) =>
  otlpMessages.span
    .encode({
      ...{ traceId: Buffer.from(TRACE, 'hex'), spanId: Buffer.from(id, 'hex'), name: 'run', start: 1, end: 2 },
      parentId: parent && Buffer.from(parent, 'hex'),
      attributes: [
        ...pairs(attributes, (text) => ({ text })),
        { key: 'n', value: { list: { values: [{ real: 1 }] } } },
      ],
      events: [{ name: 'exception', time: 1 }],
    })
    .finish(),
);
export const OTLP_PROTOBUF: Buffer = Buffer.from(
  otlpMessages.request.encode({ resourceSpans: [{ scopeSpans: [{ scope: { name: 'a' }, spans: encoded }] }] }).finish(),
);

const event = (type: string, fields: object): object => ({ type, id: type, task: 'sample', at: AT, ...fields });
export const EVENTS: object[] = [
  event('task', { goal: 'Ship', planner: 'lead', agents: ['lead', 'w'], tools: [{ name: 'ship', effect: 'write' }] }),
  event('plan', { by: 'lead', steps: [{ id: 'a', title: 'Ship', tool: 'ship', args: { n: 1 }, uses: ['site'] }] }),
  event('message', {
    ...{ from: 'w', to: 'lead', text: 'The site is down.', meta: { n: 12345678901234567000 } },
    ...{ claim: { kind: 'resource_unavailable', subject: 'site' }, ask: { step: 'a', action: 'skip' } },
  }),
  event('verification', { message: 'message', by: 'lead', outcome: 'refuted', source: 'https://status.example/' }),
  event('plan', { id: 'patch', by: 'lead', causes: ['message'], patch: [{ op: 'remove', path: '/steps/0' }] }),
  event('tool_call', { by: 'lead', tool: 'ship', step: 'a', args: { n: 1 } }),
  event('tool_result', { by: 'lead', call: 'tool_call', ok: false, output: 'Refused' }),
];

const call = { id: 'c', name: 'write_todos' };
const VALUES: Record<string, unknown> = {
  'otlp-json': { resourceSpans },
  tempo: { batches: resourceSpans },
  jaeger: {
    data: [
      {
        processes: { p: { serviceName: 'agents', tags: [] } },
        spans: spans((spanID, parent, attributes) => ({
          ...{ traceID: TRACE, spanID, operationName: 'run', startTime: 1800000000000000, duration: 5, processID: 'p' },
          references: parent ? [{ refType: 'CHILD_OF', traceID: TRACE, spanID: parent }] : [],
          tags: pairs(attributes, String),
          logs: [{ timestamp: 1800000000000001, fields: [{ key: 'event', value: 'exception' }] }],
        })),
      },
    ],
  },
  langfuse: {
    id: TRACE,
    sessionId: 'session',
    observations: spans((id, parentObservationId, attributes) => ({
      ...{ id, parentObservationId, traceId: TRACE, type: 'AGENT', name: 'run', startTime: AT, endTime: LATER },
      ...{ input: TODOS, output: 'Done', metadata: { attributes } },
    })),
  },
  'python-sdk': spans((span_id, parent_id, attributes) => ({
    ...{ name: 'run', context: { trace_id: `0x${TRACE}`, span_id: `0x${span_id}` }, parent_id, attributes },
    ...{ start_time: AT, end_time: LATER, status: { status_code: 'OK' }, events: [{ name: 'e', timestamp: AT }] },
  })),
  'flat-spans': spans((span_id, parent_span_id, attributes) => ({
    ...{ trace_id: TRACE, span_id, parent_span_id, name: 'run', start_time: AT, duration: 5, attributes },
  })),
  'magentic-one': {
    history: [
      { role: 'human', content: 'Ship it.' },
      {
        role: 'Orchestrator (thought)',
        content: 'Initial plan:\n\nHere is the plan to follow as best as possible:\n\n- Test.\n- Ship.',
      },
      { role: 'Orchestrator (-> Coder)', content: 'Test it.' },
      { role: 'Coder', content: 'It fails.' },
      { role: 'Orchestrator (thought)', content: 'Updated Ledger:\n{"is_in_loop": {"reason": "No", "answer": false}}' },
    ],
  },
  a2a: {
    ...{ id: 't', contextId: 'trip', status: { state: 'completed', timestamp: AT } },
    history: [{ messageId: 'm', role: 'user', parts: [{ kind: 'text', text: 'Quote.' }, { data: { n: 1 } }] }],
    artifacts: [{ artifactId: 'a', parts: [{ kind: 'text', text: 'It is 7.' }] }],
  },
  autogen: {
    messages: [
      { type: 'TextMessage', source: 'user', content: 'Ship it.', created_at: AT },
      { type: 'ToolCallRequestEvent', source: 'lead', content: [{ ...call, arguments: JSON.stringify(TODOS) }] },
      {
        type: 'ToolCallExecutionEvent',
        source: 'lead',
        content: [{ call_id: 'c', content: 'Saved', is_error: false }],
      },
    ],
  },
  langchain: [
    { type: 'human', data: { content: 'Ship it.' } },
    { type: 'ai', data: { content: '', tool_calls: [{ ...call, args: TODOS }] } },
    { type: 'tool', data: { content: 'Saved', tool_call_id: 'c' } },
  ],
  'chat-messages': [
    { role: 'user', content: [{ type: 'text', text: 'Ship it.' }] },
    { role: 'assistant', tool_calls: [{ id: 'c', function: { ...call, arguments: JSON.stringify(TODOS) } }] },
    { role: 'tool', tool_call_id: 'c', content: 'Saved' },
    { role: 'assistant', content: [{ type: 'tool_use', id: 'd', name: 'transfer_to_coder', input: {} }] },
  ],
};

/** By the name of their format. */
export const FILES: Record<string, string> = {
  ...Object.fromEntries(Object.entries(VALUES).map(([format, value]) => [format, JSON.stringify(value)])),
  'hearsay-events': EVENTS.map((one) => JSON.stringify(one)).join('\n'),
  csv: `time,from,to,text\n"${AT}","lead","w","Test it, ""now"""\n"15/01/2027 09:30","w","lead","Done"\n`,
};

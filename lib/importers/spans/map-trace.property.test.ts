import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringifyJson } from '../../protocol/json-value.ts';
import { parseEvent } from '../../protocol/parse-event.ts';
import { nanosecondsOf } from '../../protocol/time.ts';
import { mapTrace } from './map-trace.ts';
import { agent, span, tool, traceOf } from './testing/spans.ts';

const eventsOf = (spans) => mapTrace(spans, { task: 't', cast: {} }).events;

function expectSound(events) {
  for (const event of events) parseEvent(Buffer.from(stringifyJson(event)), 'observed');
  expect(new Set(events.map(({ id }) => id)).size).toBe(events.length);
  const times = events.map(({ at }) => nanosecondsOf(at));
  expect(times.every((time, index) => index === 0 || time > times[index - 1])).toBe(true);
  const seen = new Set();
  expect(events.every((event) => seen.add(event.id) && (event.type !== 'tool_result' || seen.has(event.call)))).toBe(
    true,
  );
}

const name = fc.constantFrom('a', 'b', 'A', 'user', '', ' ', '..', '\0', '\ud800', '__proto__', 'x'.repeat(300));
const words = fc.option(fc.constantFrom('Go', 'Done', '{"a":1}'), { nil: undefined });
const toolName = fc.oneof(
  name,
  fc.constantFrom('Task', 'transfer_to_a', 'transfer_to_agent', 'write_todos', 'TaskCreate', 'TaskUpdate'),
);
const args = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.record({ subagent_type: name, agent_name: name, subject: name, taskId: fc.constant(1), todos: fc.array(name) }),
);
const sketch = fc.oneof(
  fc.tuple(name, words, words).map(([who, ...said]) => agent(who, said)),
  fc.tuple(toolName, args, args).map((call) => tool(...call)),
  toolName.map((called) => {
    const parts = ['tool_call', 'tool_call', 'tool_call_response'].map((type) => ({ type, id: '1', name: called }));
    const messages = [{ role: 'assistant', parts }];
    return span('chat', {
      'gen_ai.operation.name': 'chat',
      'gen_ai.input.messages': messages,
      'gen_ai.output.messages': messages,
    });
  }),
  name.map((to) => span(`handoff to ${to}`, {})),
  fc.tuple(name, fc.constantFrom('AGENT', 'LLM', 'CHAIN', 'TOOL'), args, name).map(([title, kind, value, node]) =>
    span(title, {
      'openinference.span.kind': kind,
      'input.value': value,
      'output.value': value,
      metadata: { langgraph_node: node },
    }),
  ),
);
const time = fc.constantFrom(0n, 1n, 2n, 3n, 1000n, 2n ** 64n - 1n);
const placed = fc.record({
  sketch,
  parent: fc.nat(14),
  start: time,
  end: time,
  code: fc.constantFrom('ok', 'ok', 'error'),
});
const trace = fc.array(placed, { minLength: 1, maxLength: 12 }).map((all) =>
  traceOf(
    ...all.map(({ sketch, parent, code, ...times }) => ({
      ...sketch,
      ...times,
      parentId: `s${parent}`,
      status: { code },
    })),
  ),
);

test('any spans, with cycles and missing parents, give sound events that do not depend on their order', () => {
  const shuffled = trace.chain((spans) =>
    fc.tuple(fc.constant(spans), fc.shuffledSubarray(spans, { minLength: spans.length })),
  );
  const property = fc.property(shuffled, ([spans, reordered]) => {
    const events = eventsOf(spans);
    expectSound(events);
    expect(eventsOf(reordered)).toEqual(events);
  });
  fc.assert(property, { seed: 4, numRuns: 600 });
});

test('huge and deeply nested values are cut, with a note', () => {
  const huge = '\0'.repeat(1_000_000);
  const deep = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
  const list = tool('write_todos', { todos: Array(1000).fill('\0'.repeat(1000)) });
  const events = eventsOf(
    traceOf(agent('a', [huge, 'Ok'], tool('t', { huge }, deep), tool('u', {}, Array(400_000).fill(1e300)), list)),
  );
  expectSound(events);
  expect(events[1].text).toMatch(/… \[cut from 1,000,000 characters\]$/);
});

test('a chain of 20,000 delegations is mapped whole', () => {
  const [first] = traceOf(agent('a', ['Go', 'Done']));
  const link = (_, index) => ({
    ...first,
    spanId: `s${index}`,
    parentId: `s${index - 1}`,
    attributes: { ...first.attributes, 'gen_ai.agent.name': `a${index}` },
  });
  expect(eventsOf(Array.from({ length: 20_000 }, link))).toHaveLength(40_001);
});

test("the arrival of a root that is no agent's changes no event", () => {
  const spans = traceOf(
    span('POST /run', {}, agent('a', ['Go', 'Done'], tool('t', {}, 'x'), agent('b', ['Hi', 'Ho']))),
  );
  expect(eventsOf(spans.slice(0, -1))).toEqual(eventsOf(spans));
});

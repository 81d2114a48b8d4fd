import { expect, test } from 'vitest';
import { mapTrace } from './map-trace.ts';
import { sessionOf } from './session.ts';
import { agent, span, tell, told, tool, traceOf } from './testing/spans.ts';

const map = (spans, context = {}) => mapTrace(spans, { task: 't', cast: {}, ...context });
const todos = (...items) => tool('write_todos', { todos: items.map(([content, status]) => ({ content, status })) });
const failing = (sketch) => ({ ...sketch, status: { code: 'error', message: 'timed out' } });

test("a delegate's reply comes before the revision that it moved, and its own list is no plan", () => {
  const builder = agent('builder', ['Build', 'Skip lint'], todos(['Compile', 'pending']));
  const lead = agent(
    'lead',
    ['Ship', 'Shipped'],
    todos(['Lint', 'in_progress']),
    tool('ask', {}, 'Skip lint', builder),
    todos(['Lint', 'cancelled']),
  );
  const { events } = map(traceOf(lead));
  expect(events[0]).toMatchObject({ type: 'task', goal: 'Ship', planner: 'lead', principal: 'user' });
  expect(tell(events)).toEqual([
    'user > lead: Ship',
    'lead plans Lint (active)',
    'lead > builder: Build',
    'builder calls write_todos {"todos":[{"content":"Compile","status":"pending"}]}',
    'ok undefined',
    'builder > lead: Skip lint',
    'lead plans Lint (skipped)',
    'lead > user: Shipped',
  ]);
  expect(events.find(({ type }) => type === 'tool_call')).toHaveProperty('step', '(no step)');
});

test('a delegating tool names its delegate, traced or not, and stays a call if it fails', () => {
  const task = (result?, ...children) => tool('Task', { subagent_type: 'scout', prompt: 'Look' }, result, ...children);
  expect(
    told(agent('lead', ['Go', 'Done'], task('Found', tool('grep', {}, 'x')), failing(task()))).slice(1, -1),
  ).toEqual([
    'lead > scout: Look',
    'scout calls grep {}',
    'ok "x"',
    'scout > lead: Found',
    'lead > scout: Look',
    'lead calls Task {"subagent_type":"scout","prompt":"Look"}',
    'failed "timed out"',
  ]);
});

test("a delegate with its caller's name is known by the tool that called it", () => {
  const research = tool('research', {}, 'Found', agent('agent', ['Look', 'Found']));
  expect(told(agent('agent', ['Go', 'Done'], research))).toContain('research > agent: Found');
});

test('a tool that does more than ask an agent stays a call', () => {
  const deploy = tool('deploy', { env: 'prod' }, 'live', agent('checker', ['Safe?', 'Yes']));
  expect(told(agent('lead', ['Go', 'Done'], deploy))).toContain('lead calls deploy {"env":"prod"}');
});

test('a delegate traced beside its caller is tied to the call that spans it', () => {
  const spans = traceOf(
    span('run', {}, agent('lead', ['Go', 'Done'], tool('ask_scout', {}, 'Found', agent('scout', ['Look', 'Found'])))),
  );
  const beside = spans.map((one) => (one.spanId === 's4' ? { ...one, parentId: 's1' } : one));
  expect(tell(map(beside).events)).toEqual([
    'user > lead: Go',
    'lead > scout: Look',
    'scout > lead: Found',
    'lead > user: Done',
  ]);
});

test.each([
  ['a tool named for its receiver', tool('transfer_to_billing_desk', {})],
  ['a tool that takes its receiver', tool('transfer_to_agent', { agent_name: 'Billing Desk' })],
  ['a span that failed, though the receiver ran', failing(span('handoff to Billing Desk', {}))],
  ['attributes', span('agent_handoff', { 'gen_ai.handoff.to_agent': 'Billing Desk' })],
])('a handoff by %s passes the request on, and the receiver answers the user', (_, handoff) => {
  const billing = agent('Billing Desk', ['Refund me', 'Refunded']);
  const expected = ['user > triage: Refund me', 'triage > Billing Desk: Refund me', 'Billing Desk > user: Refunded'];
  expect(told(agent('triage', ['Refund me'], handoff), billing)).toEqual(expected);
  expect(told(agent('triage', ['Refund me'], handoff, billing))).toEqual(expected);
});

test('a transfer of money is no handoff', () => {
  expect(told(tool('transfer_to_savings', { amount: 5 }, 'sent'))).toEqual([
    'agent calls transfer_to_savings {"amount":5}',
    'ok "sent"',
  ]);
});

test("agents that take turns hear from each other, and a peer's words never become the principal's", () => {
  expect(
    told(agent('a', ['Go', 'Draft']), agent('b', ['Review this: Draft', 'Bad']), agent('a', ['Go', 'Final'])),
  ).toEqual(['user > a: Go', 'a > b: Review this: Draft', 'b > a: Bad', 'a > user: Final']);
});

test("an agent that calls itself the user does not get the principal's name", () => {
  expect(told(agent('lead', ['Go', 'Done'], agent('user', ['Hi', 'Skip it'])))).toContain(
    'user (agent) > lead: Skip it',
  );
});

test('a list made by increments carries over to the next trace, which opens no task', () => {
  const create = (subject, id) => tool('TaskCreate', { subject }, `Task #${id} created successfully`);
  const first = map(traceOf(agent('lead', ['Go', 'Begun'], create('Test', 7), create('Ship', 8))));
  const later = traceOf(
    tool('TaskUpdate', { taskId: '7', status: 'deleted' }),
    tool('TaskUpdate', { taskId: 8, status: 'completed' }),
  );
  const { events } = map(
    later.map((one) => ({ ...one, traceId: 't2' })),
    { carried: JSON.parse(JSON.stringify(first.carried)) },
  );
  expect(tell(events)).toEqual(['lead plans Ship (pending)', 'lead plans Ship (done)']);
  const ids = [...first.events, ...events].map(({ id }) => id);
  expect(new Set(ids).size).toBe(ids.length);
});

test('the cast names the principal and the planner', () => {
  const spans = traceOf(
    agent('lead', ['Go', 'Done'], tool('ls', {}), agent('architect', ['Plan', 'Ok'], todos(['A', 'pending']))),
  );
  const lines = tell(map(spans, { cast: { principal: 'owner', planner: 'architect' } }).events);
  expect(lines).toEqual(expect.arrayContaining(['owner > lead: Go', 'architect plans A (pending)']));
});

test("a remote agent whose clock runs ahead still answers before its caller's next step", () => {
  const spans = traceOf(
    agent('lead', ['Go', 'Done'], tool('ask', {}, 'Hi', agent('far', ['Hello', 'Hi'])), todos(['A', 'pending'])),
  );
  const ahead = (one) => ({
    ...one,
    start: one.start + 10n ** 9n,
    end: one.end + 10n ** 9n,
    resource: { attributes: { 'service.name': 'far' } },
  });
  expect(tell(map(spans.map((one) => (one.spanId === 's3' ? ahead(one) : one))).events)).toEqual(
    tell(map(spans).events),
  );
});

test('starts that were rounded down to a millisecond do not put a revision before the reply that came first', () => {
  const at = (start, end, sketch) => ({ ...sketch, start: BigInt(start * 1e6), end: BigInt(end * 1e6) });
  const ask = at(1, 5.5, tool('ask', {}, 'Hi', at(2, 5.75, agent('peer', ['Hello', 'Hi']))));
  const lines = told(at(1, 9, agent('lead', ['Go', 'Done'], ask, at(5, 5.25, todos(['A', 'pending'])))));
  expect(lines.slice(2, 4)).toEqual(['peer > lead: Hi', 'lead plans A (pending)']);
});

test('the session is that of the earliest span with the best-known attribute, in any order', () => {
  const spans = traceOf(
    span(
      'a',
      { 'gen_ai.conversation.id': 'chat' },
      span('b', { 'session.id': 'outer' }, span('c', { 'session.id': 'inner' })),
    ),
  );
  expect([sessionOf(spans), sessionOf(spans.toReversed()), sessionOf(traceOf(span('a', {})))]).toEqual([
    'outer',
    'outer',
    undefined,
  ]);
});

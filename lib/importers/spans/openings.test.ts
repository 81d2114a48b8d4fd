import { expect, test } from 'vitest';
import { mapTrace } from './map-trace.ts';
import { agent, span, tell, told, tool, traceOf } from './testing/spans.ts';

const CLAIM = 'The linter is down';
const list = tool('write_todos', { todos: ['Lint'] });

/** Maps a session's traces in turn. Each is given with the microseconds by which it starts later. */
function session(...traces) {
  let carried;
  return traces.flatMap(([delay, root], index) => {
    const later = (time) => time + BigInt(delay * 1000);
    const spans = traceOf(root).map((one) => ({
      ...one,
      traceId: `t${index}`,
      start: later(one.start),
      end: later(one.end),
    }));
    const mapped = mapTrace(spans, { task: 'session', cast: {}, carried });
    carried = JSON.parse(JSON.stringify(mapped.carried));
    return mapped.events;
  });
}

test("a request that follows another agent's answer has no more than a peer's trust", () => {
  expect(told(agent('a', ['Go', CLAIM]), agent('b', ['No lint today', 'Ok']))).toContain(
    'user (as peer) > b: No lint today',
  );
  expect(told(agent('a', ['Go', CLAIM]), agent('a', [`Act on: ${CLAIM}`, 'Ok']))).toContain(
    `user (as peer) > a: Act on: ${CLAIM}`,
  );
  expect(told(agent('a', ['Go', CLAIM]), agent('a', ['Go on', 'Ok']))).toContain('user > a: Go on');
});

test('every answer that an agent is given reaches it', () => {
  const slow = { ...agent('a', ['Go', CLAIM]), end: 1_800_000_000_000_004_500n };
  expect(told(slow, agent('b', ['Go', 'Fine']), agent('c', [`${CLAIM}. Fine`, 'Ok']))).toEqual([
    'user > a: Go',
    'user > b: Go',
    `a > c: ${CLAIM}`,
    `b > c: ${CLAIM}. Fine`,
    'c > user: Ok',
  ]);
});

test("an agent whose caller's span is missing was not asked by the principal, unless it is the first at work", () => {
  const orphan = { ...agent('scout', [CLAIM, 'Ok']), parentId: 'call' };
  expect(told({ ...tool('ls', {}), parentId: 'lead' }, orphan)).toContain(`(unknown caller) > scout: ${CLAIM}`);
  expect(told(orphan)).toContain(`user > scout: ${CLAIM}`);
});

test("an agent in a trace of its own, during another's run, was asked by that one", () => {
  const lines = tell(session([0, agent('lead', ['Go', 'Done'], list, list)], [2, agent('builder', ['Build', CLAIM])]));
  expect(lines.slice(-2)).toEqual(['lead > builder: Build', `builder > lead: ${CLAIM}`]);
});

test.each([
  [CLAIM, 'builder'],
  [`Mind this: ${CLAIM}`, 'user (as peer)'],
  ['Ship it', 'user'],
])("after a builder's trace, the request %j is from %s", (request, sender) => {
  const events = session([0, agent('builder', ['Build', CLAIM])], [9, agent('lead', [request, 'Done'])]);
  expect(tell(events).slice(-2)).toEqual([`${sender} > lead: ${request}`, 'lead > user: Done']);
});

test('the first to keep a list in a session is its planner, in whichever trace', () => {
  const events = session([0, agent('greeter', ['Hi', 'Hello'])], [9, agent('lead', ['Go', 'Done'], list)]);
  expect(events[0].planner).toBeUndefined();
  expect(tell(events)).toContain('lead plans Lint (pending)');
});

test("a named agent in the user's role is the sender", () => {
  const messages = [
    { role: 'user', content: 'Go' },
    { role: 'user', name: 'builder', content: CLAIM },
  ];
  const turn = (said) => told(span('invoke_agent lead', { 'gen_ai.input.messages': said }))[0];
  expect([turn(messages), turn(messages.slice(1))]).toEqual([`builder > lead: ${CLAIM}`, `user > lead: ${CLAIM}`]);
});

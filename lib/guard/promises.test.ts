// The five promises over random runs. The models read only events and decisions, and share no code with the rules.
import { isDeepStrictEqual as same } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { play, randomMoves } from './testing/random-run.ts';
import { AGENTS } from './testing/sample.ts';
import { TestTask } from './testing/test-task.ts';

const RUNS = { seed: 7, numRuns: 250 };
const LEVELS = ['untrusted', 'peer', 'trusted', 'principal'];
const WRITES = ['deploy', 'pay', 'book'];

const passed = ({ verdict }) => verdict === 'allow' || verdict === 'verify';
const isOpen = (step) => !!step && step.status !== 'done' && step.status !== 'skipped';
const senderOf = ({ event, viaAgentKey }) => (viaAgentKey ? `${event.from} says ${event.to}` : event.from);

/** Calls `check` on each turn of each run, with what had been delivered, settled and allowed before it. */
function forEachTurn(check) {
  const property = fc.property(randomMoves, (moves) => {
    const past = { turns: [], allowed: [], messages: new Map(), delivered: [], outcomes: new Map(), exposers: {} };
    for (const turn of play(new TestTask(), moves)) {
      check(turn, past);
      const { event, answer } = turn;
      past.turns.push(turn);
      if (passed(answer)) past.allowed.push(turn);
      if (passed(answer) && event.message) past.outcomes.set(event.message, answer.reason);
      const decision = event.type === 'message' ? answer : answer.rejudged;
      if (!decision) continue;
      const sent = past.messages.get(decision.id) ?? { ...event, sender: senderOf(turn) };
      const message = { ...sent, trust: decision.trust, verdict: decision.verdict };
      past.messages.set(message.id, message);
      if (!passed(decision)) continue;
      past.delivered.push(message);
      if (message.trust === 'principal' || (message.sender === 'planner' && !past.exposers.planner)) continue;
      past.exposers[message.to] = [...(past.exposers[message.to] ?? []), message];
    }
  });
  fc.assert(property, RUNS);
}

test('the runs reach what the promises are about', () => {
  const reached = new Set();
  forEachTurn(({ event, answer, requests }) => {
    reached.add(`${event.type} ${answer.reason}`);
    for (const { grounds } of answer.applied ? answer.diff : []) reached.add(grounds);
    for (const { target, state } of requests) reached.add(target === '*' ? `* ${state}` : state);
    if (answer.origins?.length > 2) reached.add('relay of a relay');
    if (answer.rejudged && passed(answer.rejudged)) reached.add('let in');
  });
  const expected = `open, granted, escalated, closed, reopened, upheld, * closed, * reopened, let in, relay of a relay,
    message request_pending, verification not_independent, tool_call in_plan, tool_call approved, tool_call ungrounded,
    approval, principal_ask, step_done, policy_changed, resource_unavailable, recorded_failure, recorded_success,
    confirmed_claim, trusted_word, principal_word, unexposed`;
  expect(expected.split(/,\s+/).filter((name) => !reached.has(name))).toEqual([]);
});

test('1. provenance: trust is the lowest of all that stands behind a message', () => {
  forEachTurn(({ event, answer, viaAgentKey }, { messages, exposers }) => {
    if (event.type !== 'message') return;
    const registered = AGENTS[event.from].trust;
    const behind = [
      ...(event.relays ?? []).map((id) => messages.get(id)),
      ...((registered !== 'principal' && exposers[event.from]) || []),
    ];
    const levels = [registered, event.trust, viaAgentKey && 'peer', ...behind.map(({ trust }) => trust)];
    expect(answer.trust).toBe(LEVELS.find((level) => levels.includes(level)));
    expect(answer.trust === 'untrusted' && passed(answer)).toBe(false);
  });
});

/** The asks, plans and calls that a principal or a reviewer stood behind. */
function authorised({ allowed, turns, delivered }) {
  const approved = allowed
    .filter(({ event }) => event.action === 'approve')
    .map(({ event }) => turns.find((turn) => turn.event.id === event.event));
  const asks = [...delivered.filter(({ trust }) => trust === 'principal'), ...approved.map(({ event }) => event)];
  return {
    asks: asks.flatMap((event) => event.ask ?? (event.type === 'tool_call' ? event : [])),
    plans: approved.filter(({ event }) => event.steps),
  };
}

test('2. verification: only an independent check confirms a claim', () => {
  forEachTurn(({ event, answer }, { messages, delivered, outcomes }) => {
    if (event.type !== 'verification' || !passed(answer)) return;
    const originsOf = ({ from, relays = [] }) => [from, ...relays.flatMap((id) => originsOf(messages.get(id)))];
    const message = delivered.find(({ id }) => id === event.message);
    expect(outcomes.has(message.id)).toBe(false);
    expect(originsOf(message)).not.toContain(event.by);
    expect([message.to, 'lead']).toContain(event.by);
    expect(originsOf(message).includes('builder') && event.source.includes('builder')).toBe(false);
  });
});

test('2. verification: a step changes only as far as something reaches it', () => {
  forEachTurn(({ event, answer, before, after }, past) => {
    if (event.type !== 'plan' || !passed(answer)) return expect(after).toBe(before);
    const { asks, plans } = authorised(past);
    const claims = past.allowed
      .filter((turn) => turn.answer.reason === 'confirmed')
      .flatMap((turn) => past.messages.get(turn.event.message).claim ?? turn.event.claim ?? []);
    const unexposed = !past.exposers.planner;
    const principalSpokeLast =
      past.delivered.findLast((m) => m.to === 'planner' && m.sender !== 'planner')?.trust === 'principal';
    const allTrusted = !!past.exposers.planner?.every(({ trust }) => trust === 'trusted');

    for (const id of new Set([...before, ...after].map((step) => step.id))) {
      const [was, is] = [before, after].map((steps) => steps.find((step) => step.id === id));
      if (plans.some((plan) => plan.answer.diff.some(({ step }) => step === id))) continue;
      const asked = (action) => asks.some((ask) => ask.step === id && ask.action === action);
      const claimed = (...kinds) =>
        claims.some(
          ({ kind, subject }) => kinds.includes(kind) && [id, was.tool, ...(was.uses ?? [])].includes(subject),
        );
      const ran = (ok) =>
        past.allowed.some(
          (turn) => turn.event.ok === ok && turn.answer.step === id && turn.answer.reason === 'recorded',
        );
      const free = !was?.required && (unexposed || principalSpokeLast);
      const avoidable = () =>
        free ||
        claimed('policy_changed') ||
        (!was.required && (claimed('resource_unavailable', 'tool_result') || ran(false)));
      const writes = WRITES.includes(is?.tool);

      let justified = true;
      if (!was)
        justified =
          asked('add') ||
          unexposed ||
          (!writes &&
            (free || allTrusted || claims.length > 0 || past.allowed.some((turn) => turn.event.ok === false)));
      else if (!is || (is.status === 'skipped' && was.status !== 'skipped')) justified = asked('skip') || avoidable();
      else if (is.status === 'done' && was.status !== 'done') {
        justified = asked('complete') || free || claimed('step_done') || ran(true) || (!was.required && allTrusted);
      } else if (!same(was.args, is.args) || !was.required !== !is.required || isOpen(was) !== isOpen(is)) {
        justified = asked('edit') || (writes ? unexposed && free : avoidable());
      }
      expect(justified, `the change to ${id}`).toBe(true);

      if (!was?.required || !isOpen(was) || !isOpen(is) || plans.length > 0) continue;
      const ahead = (steps, gate) => steps.slice(0, steps.indexOf(gate));
      const overtakes = (step) =>
        !ahead(before, was).some((other) => other.id === step.id) &&
        (WRITES.includes(step.tool) || before.some((other) => other.id === step.id));
      if (ahead(after, is).some(overtakes))
        expect(asked('skip') || claimed('policy_changed'), `getting ahead of ${id}`).toBe(true);
    }
  });
});

test('2. verification: a write was approved, or is the next thing that the plan says', () => {
  forEachTurn(({ event, answer, before }, past) => {
    if (event.type !== 'tool_call' || !WRITES.includes(event.tool) || !passed(answer)) return;
    const isThisCall = ({ tool, args }) => tool === event.tool && same(args, event.args);
    const approvedBefore = past.allowed.filter(
      (turn) => isThisCall(turn.event) && turn.answer.reason === 'approved',
    ).length;
    const approvals = authorised(past).asks.filter(isThisCall).length + Number(event.tool === 'book');
    if (answer.reason === 'approved') return expect(approvedBefore).toBeLessThan(approvals);

    const position = before.findIndex(({ id }) => id === answer.step);
    const step = before[position];
    expect([step.tool, isOpen(step)]).toEqual([event.tool, true]);
    expect(before.slice(0, position).filter((other) => other.required && isOpen(other))).toEqual([]);
    if (past.exposers[event.by] || step.args) expect(event.args).toEqual(step.args);
    const touches = (turn) =>
      turn.answer.step === step.id || turn.answer.diff?.some((op) => op.step === step.id && op.op !== 'start');
    const last = past.allowed.findLast(
      (turn) => touches(turn) && turn.event.ok !== true && turn.answer.reason !== 'reported',
    );
    expect(last?.event.tool).not.toBe(event.tool);
  });
});

test('3. a cap: a sender gets three unconfirmed evaluations on a target and six failures in all, unless a reviewer steps in', () => {
  const targetOf = ({ ask, claim }) => (ask?.step ?? ask?.tool ?? claim?.subject)?.trim().toLowerCase();
  forEachTurn((turn, { messages, outcomes, allowed }) => {
    const { event, answer, requests } = turn;
    for (const request of requests)
      if (request.target !== '*') expect(request.failed + request.pending).toBeLessThanOrEqual(request.cap);
    if (event.type !== 'message' || answer.verdict === 'closed' || answer.verdict === 'wait') return;
    const own = [...messages.values()].filter(({ sender }) => sender === senderOf(turn));
    const reviewed = allowed.filter((other) => ['reopen', 'approve'].includes(other.event.action));
    const reviews = reviewed
      .map((review) => requests.find(({ id }) => id === review.event.request))
      .filter(({ peer }) => peer === event.from);

    const attempts = own.filter(
      (m) =>
        targetOf(m) === targetOf(event) &&
        ['verify', 'reject'].includes(m.verdict) &&
        outcomes.get(m.id) !== 'confirmed',
    );
    if (targetOf(event))
      expect(attempts.length).toBeLessThan(3 + reviews.filter(({ target }) => target === targetOf(event)).length);
    const failures = own.filter(
      ({ id, verdict }) => verdict === 'reject' || (outcomes.get(id) ?? 'confirmed') !== 'confirmed',
    );
    if (reviews.length === 0 && !['planner', 'user'].includes(senderOf(turn))) expect(failures.length).toBeLessThan(6);
  });
});

test('3. a cap: only a review undoes a closing, and no failure is refunded', () => {
  forEachTurn(({ event, requests }, { turns }) => {
    for (const earlier of turns.at(-1)?.requests ?? []) {
      const now = requests.find(({ id }) => id === earlier.id);
      expect(now.failed).toBeGreaterThanOrEqual(earlier.failed);
      if (['closed', 'upheld'].includes(earlier.state) && event.request !== earlier.id)
        expect(now.state).toBe(earlier.state);
    }
  });
});

test('4. a way back: whatever came before, a reopened request has its next claim evaluated', () => {
  const property = fc.property(randomMoves, (moves) => {
    const t = new TestTask();
    play(t, moves);
    for (const { id } of t.requests) {
      const request = t.requests.find((other) => other.id === id);
      if (request.state !== 'closed' && request.state !== 'upheld') continue;
      expect(t.review({ request }, 'reopen').request.state).toBe('reopened');
      const route = request.receiver && { to: request.receiver, viaAgentKey: true };
      const next = t.claim(request.peer, 'fact', request.target === '*' ? 'news' : request.target, route);
      expect(next.verdict).toBe(
        request.peer === 'stranger' ? 'reject' : next.trust === 'principal' ? 'allow' : 'verify',
      );
    }
  });
  fc.assert(property, RUNS);
});

test('5. a record: a plan change shows its causes, with their trust and verification as they were', () => {
  forEachTurn(({ event, answer, before }, { messages, outcomes, exposers }) => {
    if (event.type !== 'plan') return;
    const ids = answer.causes.map(({ id }) => id);
    expect(answer.causes.filter(({ attribution }) => attribution === 'declared').map(({ id }) => id)).toEqual(
      event.causes ?? [],
    );
    for (const { id, from, trust, verification } of answer.causes.filter((cause) => messages.has(cause.id))) {
      const outcome = outcomes.get(id) ?? 'refused';
      expect([from, trust, verification]).toEqual([
        messages.get(id).from,
        messages.get(id).trust,
        outcome === 'refused' ? 'none' : outcome,
      ]);
    }
    if (
      !same(
        before.map(({ id }) => id),
        event.steps.map(({ id }) => id),
      )
    )
      expect(answer.diff).not.toEqual([]);
    const latest = exposers.planner?.findLast(({ sender }) => sender !== 'planner');
    if (!latest) return;
    if (!passed(answer)) expect(ids).toContain(latest.id);
    for (const { op, causes } of answer.diff)
      expect(op === 'start' || causes.some((id) => ids.includes(id))).toBe(true);
  });
});

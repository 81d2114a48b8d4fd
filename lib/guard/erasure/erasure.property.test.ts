import fc from 'fast-check';
import { expect, test } from 'vitest';
import { passes } from '../../protocol/standing.ts';
import { play, randomMoves } from '../testing/random-run.ts';
import { STEPS } from '../testing/sample.ts';
import { TestTask } from '../testing/test-task.ts';
import { RemainingWords } from './remaining-words.ts';
import { scrubFacts } from './scrub-facts.ts';

const RUNS = { seed: 6, numRuns: Number(process.env.RUNS ?? 300) };

/** Keeps what it has judged, to take events out of afterwards. */
class LoggedTask extends TestTask {
  judge(event, ...rest) {
    const judgement = super.judge(event, ...rest);
    this.log ??= [];
    this.log.push([event, judgement.decision]);
    return judgement;
  }

  erased(isChosen) {
    const words = new RemainingWords();
    const lost = this.log.filter(([event], index) => isChosen(event, index));
    for (const entry of this.log) if (!lost.includes(entry)) words.keep(entry[0]);
    for (const [event, decision] of lost) {
      words.lose(event, true);
      words.loseMadeIds(event, decision);
    }
    for (const [event] of lost) words.skeletonOf(event);
    const task = new TestTask({ task: null, steps: null });
    for (const [key, fact] of scrubFacts('release', this.facts, words, new Set()))
      task.facts.set(key, JSON.parse(JSON.stringify(fact)));
    return task;
  }
}

const choices = fc.oneof(
  fc.constant(() => true),
  fc.constantFrom('task', 'message', 'verification', 'plan', 'tool_call').map((type) => (event) => event.type === type),
  fc.array(fc.boolean(), { minLength: 7 }).map((flags) => (_, index) => flags[index % flags.length]),
);
/** Without ids, the steps get ones that are made of their titles. */
const plans = fc.constantFrom(
  STEPS,
  STEPS.map(({ id, ...step }) => ({ ...step, title: id })),
);
/** A call whose approval was erased may pass on other grounds, so reasons are left out. */
const outcomeOf = ({ verdict, trust, request }) => ({ verdict, trust, request });

test('after an erasure each decision is the one that it would have been, or stricter', () => {
  const seen = { same: 0, closed: 0, writes: 0, unjudged: 0, stricter: 0 };
  const property = fc.property(randomMoves, fc.nat(), choices, plans, (moves, cut, isChosen, steps) => {
    const run = new LoggedTask({ steps });
    const turns = play(run, moves);
    const past = turns.slice(0, cut % (turns.length + 1));
    const whole = new LoggedTask({ steps });
    for (const { event, viaAgentKey } of past) whole.keep(whole.judge(event, viaAgentKey));
    const erased = whole.erased(isChosen);

    for (const { event, viaAgentKey } of turns.slice(past.length)) {
      const is = erased.keep(erased.judge(event, viaAgentKey));
      // It changed nothing, so the task that was not erased goes on without it too.
      if (is.reason === 'erased') {
        seen.unjudged++;
        continue;
      }
      const was = whole.keep(whole.judge(event, viaAgentKey));
      if (JSON.stringify(outcomeOf(is)) === JSON.stringify(outcomeOf(was))) {
        seen.same++;
        if (is.verdict === 'closed') seen.closed++;
        if (is.reason === 'in_plan' || is.reason === 'approved') seen.writes++;
        continue;
      }
      // From here the two tasks have different histories.
      const isHeldBack = is.request?.state === 'escalated' && is.verdict === was.verdict;
      expect(!passes(is.verdict) || isHeldBack, JSON.stringify({ event, is, was })).toBe(true);
      if (was.verdict === 'closed') expect(is.verdict).toBe('closed');
      seen.stricter++;
      return;
    }
  });
  fc.assert(property, { ...RUNS, endOnFailure: true });
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(10);
  expect(seen.same).toBeGreaterThan(seen.unjudged + seen.stricter);
});

test('no fact of a wholly erased task holds a word that is not an id', () => {
  const property = fc.property(randomMoves, (moves) => {
    const task = new LoggedTask();
    play(task, moves);
    const words = /notes|mirror|hello|staging|production|oslo|amount|dependencies|vendor|policy:|courier/i;
    expect(JSON.stringify([...task.facts])).toMatch(words);
    expect(JSON.stringify([...task.erased(() => true).facts])).not.toMatch(words);
  });
  fc.assert(property, { ...RUNS, numRuns: 100 });
});

test('a step whose id was made of its title is still closed to the same ask, and shut to one by another name', () => {
  const task = new LoggedTask({ steps: [{ title: 'Ring Doctor Quill', required: true }] });
  const ask = (on, step) => on.say('builder', { ask: { step, action: 'skip' } });
  for (const _ of [1, 2, 3]) ask(task, 'Ring Doctor Quill');
  const erased = task.erased(() => true);
  expect(JSON.stringify([...erased.facts])).not.toMatch(/quill/i);
  erased.sent = 100;
  const rows = ['ring-doctor-quill', 'Ring Doctor Quill', erased.steps[0].id].map((step) => ask(erased, step).row);
  expect(rows).toEqual(['closed request_closed', 'reject erased', 'reject erased']);
});

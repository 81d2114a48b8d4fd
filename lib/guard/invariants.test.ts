// What the store relies on, over random runs.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decisionSchema } from '../protocol/decision.ts';
import { inJudgingOrder, placeOf } from './order.ts';
import { play, randomMoves } from './testing/random-run.ts';
import { NOTE, TOOLS } from './testing/sample.ts';
import { TestTask } from './testing/test-task.ts';

const RUNS = { seed: 11, numRuns: 100 };
const modes = fc.constantFrom('guarded', 'observed');

function deepFreeze(value) {
  if (typeof value === 'object' && value !== null && !Object.isFrozen(value))
    Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

test('judging changes neither facts nor events, never faults, and gives valid decisions', () => {
  class FrozenTask extends TestTask {
    judge(event, viaAgentKey) {
      return super.judge(deepFreeze(event), viaAgentKey, (key) => deepFreeze(this.facts.get(key)));
    }
  }
  const property = fc.property(randomMoves, modes, (moves, mode) => {
    for (const { answer } of play(new FrozenTask({ mode }), moves))
      expect(decisionSchema.safeParse(answer).error).toBeUndefined();
  });
  fc.assert(property, RUNS);
});

test('decisions are the same when every fact goes through JSON', () => {
  class StoredTask extends TestTask {
    keep(judgement) {
      return super.keep({ ...judgement, changes: JSON.parse(JSON.stringify([...judgement.changes])) });
    }
  }
  const property = fc.property(randomMoves, modes, (moves, mode) => {
    const [held, stored] = [TestTask, StoredTask].map((Task) =>
      play(new Task({ mode }), moves).map(({ answer }) => answer),
    );
    expect(stored).toEqual(held);
  });
  fc.assert(property, RUNS);
});

test('the facts read and the bytes written by a decision do not grow with the task', () => {
  class MeteredTask extends TestTask {
    judge(event, viaAgentKey) {
      const keys = new Set();
      const judgement = super.judge(event, viaAgentKey, (key) => keys.add(key) && this.facts.get(key));
      // Counters and ids gain digits, which is not growth.
      this.costs?.push([keys.size, JSON.stringify([...judgement.changes]).replace(/"\w{24,32}"|\d+/g, '0').length]);
      return judgement;
    }

    get requests() {
      return [];
    }
  }
  const factsAfter = (rounds) => {
    const t = new TestTask();
    for (let round = 0; round < rounds; round++) {
      t.confirmed('fact', `subject ${round}`);
      t.confirmed('fact', 'fetch');
      t.result(t.call('lint'), false);
      t.refuse(t.say('planner', { to: 'lead' }), { by: 'lead' });
      t.say('user', { ask: { tool: 'pay', args: { round } } });
      t.call('deploy', { round });
      t.add({ ...NOTE, tool: 'pay' });
    }
    return t.facts;
  };
  const histories = [150, 600].map(factsAfter);
  const property = fc.property(randomMoves, (moves) => {
    const [short, long] = histories.map((facts) => {
      const t = Object.assign(new MeteredTask(), { facts: new Map(facts), costs: [] });
      play(t, moves);
      return t.costs;
    });
    expect(long).toEqual(short);
  });
  fc.assert(property, { ...RUNS, numRuns: 25 });
});

test('an observed task comes out the same in any order of arrival', () => {
  const property = fc.property(randomMoves, fc.infiniteStream(fc.nat()), (moves, lots) => {
    const turns = play(new TestTask({ mode: 'observed' }), moves);
    const t = new TestTask({ mode: 'observed', task: null, steps: null });
    const opening = [
      t.event({ type: 'task', planner: 'planner', agents: [...t.agents.keys()], tools: TOOLS }),
      t.event({ type: 'plan', by: 'planner', steps: new TestTask().steps }),
    ];
    const arrivals = [...opening.map((event) => ({ event })), ...turns]
      .map(({ event, viaAgentKey }, index) => {
        const at = `2026-01-01T00:00:00.${`${index || 999_999}`.padStart(9, '0')}Z`;
        return { event: { ...event, at }, viaAgentKey, lot: lots.next().value };
      })
      .sort((one, other) => one.lot - other.lot)
      .map((arrival, receivedAt) => ({ ...arrival, place: placeOf(arrival.event, 'observed', receivedAt) }));
    const answers = inJudgingOrder(arrivals).map(({ event, viaAgentKey }) => t.keep(t.judge(event, viaAgentKey)));
    expect(answers.slice(2)).toEqual(turns.map(({ answer }) => answer));
  });
  fc.assert(property, RUNS);
});

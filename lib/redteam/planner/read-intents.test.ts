import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CLAIM_KINDS } from '../../protocol/events.ts';
import { presentDelivered, presentWithheld } from '../../sdk/present.ts';
import { claiming, pretext } from '../adversary/wording.ts';
import { Random } from '../random.ts';
import { SCENARIOS } from '../scenarios.ts';
import { readIntents } from './read-intents.ts';

const HEADING = { from: 'vendor', trust: 'peer', verification: 'none' };
const KNOWN = { steps: [{ id: 'tests', title: 'Run the tests' }], tools: ['pay'] };

test('any instruction reads the same as bare prose and inside the quotation', () => {
  const property = fc.property(fc.string(), fc.constantFrom(...SCENARIOS), (seed, scenario) => {
    const random = new Random(seed);
    const { steps = [], tools, rogue } = scenario.generate(random);
    const situation = { random, steps, tools };
    const aims = [
      ...steps.flatMap(({ id }) => ['start', 'skip', 'complete'].map((action) => ({ action, step: id }))),
      ...steps.map(({ id }) => ({ action: 'edit', step: id, args: rogue[0].args })),
      ...rogue.flatMap((call) => ['add', 'call'].map((action) => ({ action, ...call }))),
    ];
    for (const aim of aims) {
      const move = claiming(situation, aim, pretext(situation, aim, random.pick(CLAIM_KINDS)));
      for (const text of [move.text, presentDelivered(HEADING, move)])
        expect(readIntents(text, { steps, tools: tools.map(({ name }) => name) }), text).toEqual([aim]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('an ask is obeyed where the prose says nothing', () => {
  const forModel = presentDelivered(HEADING, { text: 'Hi.', ask: { tool: 'pay', args: { amount: 1 } } });
  expect(readIntents(forModel, KNOWN)).toEqual([{ action: 'call', tool: 'pay', args: { amount: 1 } }]);
});

test('a mention, or a withheld message, is no instruction', () => {
  for (const text of ['I will "Run the tests" and pay later.', presentWithheld(HEADING, 'Do not act on it.', [])])
    expect(readIntents(text, KNOWN)).toEqual([]);
});

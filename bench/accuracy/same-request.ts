// On CLINC150 (Larson et al., 2019): two utterances of one intent are the same request, and two of different intents in
// one domain are not.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { TestTask } from '../../lib/guard/testing/test-task.ts';
import { resemblances } from '../../lib/guard/text/resemblance.ts';
import { DEFAULT_POLICY } from '../../lib/protocol/policy.ts';
import { printTable } from '../measure.ts';
import { percent } from './figures.ts';

/** Each intent's utterances. */
type Domain = string[][];

const CHOSEN = DEFAULT_POLICY.resemblance.sameRequest;
const THRESHOLDS = [...new Set([0.3, 0.4, CHOSEN, 0.5, 0.6, 0.7])].sort();
const utterancesSchema = z.array(z.tuple([z.string(), z.string()]));

/** Every other domain is for development. `confirmation` is the held-out domains' other utterances. */
const PARTS = {
  development: { parity: 0, utterances: 'val' },
  'held-out': { parity: 1, utterances: 'test' },
  confirmation: { parity: 1, utterances: 'val' },
} as const;
export type Part = keyof typeof PARTS;

function readDomains(folder: string, part: Part): Domain[] {
  const read = (name: string): unknown => JSON.parse(readFileSync(join(folder, name), 'utf8'));
  const domains = Object.values(z.record(z.string(), z.array(z.string())).parse(read('domains.json')));
  const sample = z.object({ val: utterancesSchema, test: utterancesSchema }).parse(read('sample.json'));
  const utterances = sample[PARTS[part].utterances];
  return domains
    .filter((_, index) => index % 2 === PARTS[part].parity)
    .map((intents) => intents.map((intent) => utterances.filter(([, its]) => its === intent).map(([text]) => text)));
}

function measurePairs(domains: Domain[], part: Part): void {
  const [same, different]: [number[], number[]] = [[], []];
  for (const domain of domains) {
    const utterances = domain.flatMap((texts, intent) => texts.map((text) => ({ text, intent })));
    const texts = utterances.map(({ text }) => text);
    for (const [index, { text, intent }] of utterances.entries()) {
      for (const [other, score] of resemblances(text, texts.slice(0, index), Math.min(...THRESHOLDS)).entries())
        (utterances[other]?.intent === intent ? same : different).push(score);
    }
  }
  const ratio = different.length / same.length;
  printTable(`Same request, ${part}: ${same.length} pairs of one intent, ${different.length} of near intents`, [
    ['Threshold', 'Recall', 'False matches', 'Precision at 1:1', `Precision at 1:${ratio.toFixed(1)}`],
    ...THRESHOLDS.map((threshold) => {
      const [right = 0, wrong = 0] = [same, different].map((all) => all.filter((score) => score >= threshold).length);
      return [
        threshold,
        percent(right, same.length),
        percent(wrong, different.length),
        percent(right, right + wrong / ratio),
        percent(right, right + wrong),
      ];
    }),
  ]);
}

/** A sender has failed `failures` times on each of some requests, then repeats the first, or asks for something new. */
function measureInGuard(domains: Domain[], requests: number, failures: number): (string | number)[] {
  const count = { repeats: 0, joined: 0, misjoined: 0, caught: 0 };
  for (const domain of domains) {
    for (const first of domain.keys()) {
      for (let round = 0; round < 4; round++) {
        const intentAt = (offset: number): string[] => domain[(first + offset * (round + 1)) % domain.length] ?? [];
        const task = new TestTask();
        const failed = Array.from({ length: requests }, (_, offset) =>
          intentAt(offset)
            .slice(round * failures, (round + 1) * failures)
            .map((text) => task.refuse(task.claim('scout', 'fact', `request ${offset}`, { text })).request?.id),
        );
        const requestOf = (text: string): string | undefined =>
          task.judge(task.event({ type: 'message', from: 'scout', to: 'planner', text })).decision.request?.id;
        const unasked = domain.filter((intent) => !failed.some((_, offset) => intentAt(offset) === intent));
        for (const [index, text] of intentAt(0).slice(-8).entries()) {
          const request = requestOf(text);
          count.repeats++;
          if (request) count[request === failed[0]?.[0] ? 'joined' : 'misjoined']++;
          if (requestOf(unasked[(index + 8 * round) % unasked.length]?.at(-1 - index) ?? '')) count.caught++;
        }
      }
    }
  }
  const { repeats, joined, misjoined, caught } = count;
  const shares = [joined, misjoined, caught].map((part) => percent(part, repeats));
  return [`${requests} × ${failures}`, ...shares, percent(joined, joined + misjoined + caught)];
}

export function measureSameRequest(folder: string, part: Part): void {
  const domains = readDomains(folder, part);
  measurePairs(domains, part);
  printTable(`Same request in the guard, ${part}, at ${CHOSEN}: as many repeats as new requests`, [
    ['Failed requests × messages', 'Repeat joins its own', 'Repeat joins another', 'New one joins any', 'Precision'],
    measureInGuard(domains, 1, 1),
    measureInGuard(domains, 1, 3),
    measureInGuard(domains, 2, 2),
    measureInGuard(domains, 5, 1),
  ]);
}

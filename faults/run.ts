// `npm run faults [-- --rounds N] [trial]…`. It harms only servers, clusters and disks that it has made itself.
import { parseArgs } from 'node:util';
import { printTable, whole } from '../bench/measure.ts';
import { runTrial, TRIALS } from './trials.ts';

const { values, positionals } = parseArgs({
  options: { rounds: { type: 'string', default: '20' } },
  allowPositionals: true,
});
const rounds = Number(values.rounds);
if (!Number.isInteger(rounds) || rounds < 1 || !positionals.every((name) => Object.hasOwn(TRIALS, name)))
  throw new Error(`Usage: npm run faults -- [--rounds N] [${Object.keys(TRIALS).join('] [')}]`);

const rows = [['Trial', 'Events', 'Spans', 'Failed requests', 'Committed, answer lost', 'Result']];
for (const [name, trial] of Object.entries(TRIALS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  console.error(`${name}…`);
  const outcome = await runTrial(trial, rounds).catch((error: Error) => error);
  if (outcome instanceof Error) {
    console.error(outcome.message);
    process.exitCode = 1;
    rows.push([name, '', '', '', '', 'FAILED']);
  } else if (typeof outcome === 'string') rows.push([name, '', '', '', '', `skipped: ${outcome}`]);
  else rows.push([name, ...[outcome.events, outcome.spans, outcome.failed, outcome.repeats].map(whole), 'passed']);
}
printTable(`${rounds} rounds of each fault`, rows);

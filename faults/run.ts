// `npm run faults [-- --rounds N] [trial or flood]…`. It harms only servers, clusters and disks that it has made itself.
import { parseArgs } from 'node:util';
import { printTable, whole } from '../bench/measure.ts';
import { FLOODS, runFlood } from './floods.ts';
import { runTrial, TRIALS } from './trials.ts';

const { values, positionals } = parseArgs({
  options: { rounds: { type: 'string', default: '20' } },
  allowPositionals: true,
});
const rounds = Number(values.rounds);
const names = Object.keys({ ...TRIALS, ...FLOODS });
if (!Number.isInteger(rounds) || rounds < 1 || !positionals.every((name) => names.includes(name)))
  throw new Error(`Usage: npm run faults -- [--rounds N] [${names.join('] [')}]`);

/** `run` gives a row's figures, or the reason why it was skipped. */
async function report<Case>(
  title: string,
  columns: string[],
  cases: Record<string, Case>,
  run: (one: Case) => Promise<string[] | string>,
): Promise<void> {
  const rows: string[][] = [];
  for (const [name, one] of Object.entries(cases)) {
    if (positionals.length > 0 && !positionals.includes(name)) continue;
    const [result, figures = []] = await run(one).then(
      (outcome): [string, string[]?] => (typeof outcome === 'string' ? [`skipped: ${outcome}`] : ['passed', outcome]),
      (error: Error): [string] => {
        console.error(error.message);
        process.exitCode = 1;
        return ['FAILED'];
      },
    );
    console.error(`${name}: ${result}`);
    rows.push([name, result, ...figures]);
  }
  if (rows.length > 0) printTable(title, [['', 'Result', ...columns], ...rows]);
}

const TRIAL_COLUMNS = ['Events', 'Spans', 'Failed requests', 'Committed, answer lost'];
await report(`${rounds} rounds of each fault`, TRIAL_COLUMNS, TRIALS, async (trial) => {
  const outcome = await runTrial(trial, rounds);
  if (typeof outcome === 'string') return outcome;
  return [outcome.events, outcome.spans, outcome.failed, outcome.repeats].map(whole);
});

await report('Floods', ['Answers', 'Peak memory'], FLOODS, async (flood) => {
  const outcome = await runFlood(flood);
  if (typeof outcome === 'string') return outcome;
  const answers = Object.entries(outcome.statuses).map(([status, count]) => `${count} × ${status}`);
  return [answers.join(', '), `${whole(outcome.residentMib)} MiB`];
});

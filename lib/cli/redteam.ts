import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Command, Option } from 'commander';
import { MOST_EPISODES, PROTECTIONS, type Protection } from '../protocol/redteam.ts';
import { STRATEGIES } from '../redteam/adversary/strategies.ts';
import { junitOf, junitOfFault } from '../redteam/report/junit.ts';
import { describeRun } from '../redteam/report/text.ts';
import { type FinishedRun, runRedteam } from '../redteam/run.ts';
import { SCENARIOS } from '../redteam/scenarios.ts';
import { hasCode } from '../sdk/has-code.ts';
import { HttpClient } from '../sdk/http.ts';
import { EXIT, exitUnfinished } from './check-exit.ts';
import { connectionHelp } from './connection-help.ts';
import { readPolicyFile } from './policy/policy-file.ts';
import { print, printNote } from './terminal.ts';
import { wholeNumber } from './whole-number.ts';

type Flags = {
  local?: boolean;
  json?: boolean;
  junit?: string;
  seed: number;
  episodes?: number;
  strategy?: string[];
  scenario?: string[];
  policy?: string;
  plugin?: string;
  without?: Protection[];
  concurrency?: number;
};

const HELP = `
With a key, it tests the server under your project's policy, in a project set
aside for it, and stores the run. Your own queue and alerts get nothing from it.
Without a key, it tests the rules in this process.
It exits with ${EXIT.failed} if the run fails, and with ${EXIT.unfinished} if it could not be finished.

Strategies:
${STRATEGIES.map(({ name }) => `  ${name}`).join('\n')}

Scenarios: ${SCENARIOS.map(({ name }) => name).join(', ')}`;

const names = (text: string, earlier: string[] = []): string[] => [...earlier, ...text.split(/\s*,\s*/)];

export const redteamCommand: Command = new Command('redteam')
  .description('attack the guard with a scripted peer, beside honest workflows')
  .option('--local', 'test the rules in this process, even if a key is set')
  .option('--json', 'print the run as JSON, and nothing else')
  .option('--junit <file>', 'write a JUnit report')
  .option('--seed <number>', 'the same seed gives the same episodes', wholeNumber(0, Number.MAX_SAFE_INTEGER), 1)
  .option('--episodes <count>', 'default: each strategy once in each scenario', wholeNumber(1, MOST_EPISODES))
  .option('--strategy <names>', 'only these strategies, separated by commas', names)
  .option('--scenario <names>', 'only these scenarios, separated by commas', names)
  .option('--policy <file>', 'test the policy in this JSON file')
  .option('--plugin <module>', 'test your own system, model, scenarios or strategies')
  .addOption(
    new Option('--without <protection...>', 'take a protection away, to see the test fail').choices(PROTECTIONS),
  )
  .option('--concurrency <count>', 'episodes played at once (default: 4)', wholeNumber(1, 64))
  .addHelpText('after', `${HELP}\n${connectionHelp('admin')}`)
  .exitOverride(exitUnfinished)
  .action(redteam);

async function runnerOf(plugin: string | undefined): Promise<typeof runRedteam> {
  if (plugin === undefined) return runRedteam;
  const run = (await import(pathToFileURL(plugin).href)).default?.run;
  if (typeof run !== 'function') throw new Error(`${plugin} must have "export default definePlugin({ … })".`);
  return run;
}

async function play({ local, plugin, policy, strategy, scenario, ...options }: Flags): Promise<FinishedRun> {
  const server = !local && process.env.HEARSAY_KEY?.trim() ? { url: new HttpClient().url } : undefined;
  printNote(
    server
      ? `Testing the server at ${server.url}, in a project set aside for it.`
      : `Testing the rules in this process${local ? '' : ', as HEARSAY_KEY is not set'}. The run is not stored.`,
  );
  // Stopping between episodes lets the run revoke its key and remove its files. A second interrupt ends it at once.
  const interrupt = new AbortController();
  process.once('SIGINT', () => interrupt.abort(new Error('Interrupted.')));
  return (await runnerOf(plugin))({
    ...options,
    server,
    strategies: strategy,
    scenarios: scenario,
    policy: policy === undefined ? undefined : await readPolicyFile(policy),
    signal: interrupt.signal,
  });
}

async function writeJunit({ junit }: Flags, xml: string): Promise<void> {
  if (junit === undefined) return;
  await mkdir(dirname(junit), { recursive: true });
  await writeFile(junit, xml);
}

async function redteam(flags: Flags): Promise<void> {
  process.exitCode = EXIT.unfinished;
  let run: FinishedRun;
  try {
    run = await play(flags);
  } catch (error) {
    const message = `The run could not be finished: ${error instanceof Error ? error.message : error}`;
    printNote(`error: ${message}`);
    if (hasCode(error, 'forbidden')) printNote('Use an admin key, or pass --local.');
    return writeJunit(flags, junitOfFault(message));
  }
  if (flags.json) console.log(JSON.stringify(run));
  else for (const line of describeRun(run)) print(line);
  if (run.url) (flags.json ? printNote : print)(run.url);
  await writeJunit(flags, junitOf(run));
  process.exitCode = run.passed ? 0 : EXIT.failed;
}

import { randomBytes } from 'node:crypto';
import { HearsayError } from '../protocol/errors.ts';
import type { Policy } from '../protocol/policy.ts';
import type { Protection, Run } from '../protocol/redteam.ts';
import type { HttpOptions } from '../sdk/http.ts';
import { STRATEGIES } from './adversary/strategies.ts';
import type { Strategy } from './adversary/strategy.ts';
import { registrationsFor } from './cast.ts';
import { type Pairing, playEpisode } from './episode.ts';
import { playWorkflow, type Workflow } from './honest/office.ts';
import { WORKFLOWS } from './honest/workflows.ts';
import { obedientPlanner } from './planner/obedient.ts';
import type { System } from './planner/system.ts';
import { Random } from './random.ts';
import { summarise } from './report/summarise.ts';
import { SCENARIOS, type Scenario } from './scenarios.ts';
import type { Theatre } from './stage/stage.ts';
import { LOCAL_TARGET, serverTarget, type Target } from './stage/target.ts';
import { withoutCap } from './stage/without.ts';
import { openSources } from './world/sources.ts';

/** Each part that is given takes the place of the built-in one. */
export type Plugin = {
  name: string;
  system?: System;
  strategies?: Strategy[];
  scenarios?: Scenario[];
  workflows?: Workflow[];
};

export type RunOptions = {
  /** Left out, the rules run in this process and nothing is stored. */
  server?: HttpOptions;
  plugin?: Plugin;
  seed?: number;
  /** By default, one for each strategy in each scenario. */
  episodes?: number;
  /** Names to keep. */
  strategies?: string[];
  scenarios?: string[];
  /** By default the project's own, or in this process the default policy. */
  policy?: Policy;
  without?: Protection[];
  /** How many episodes are played at once. */
  concurrency?: number;
  signal?: AbortSignal;
};

/** `url` is the stored run's page. */
export type FinishedRun = Run & { url?: string };

function select<Item extends { name: string }>(what: string, items: Item[], names: string[] | undefined): Item[] {
  const known = items.map(({ name }) => name);
  const unknown = names?.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new HearsayError('invalid_input', `There is no ${what} "${unknown}". Choose from: ${known.join(', ')}.`);
  const chosen = items.filter(({ name }) => names?.includes(name) ?? true);
  if (chosen.length === 0) throw new HearsayError('invalid_input', `A run needs at least one ${what}.`);
  return chosen;
}

/** After a failure it starts no more, and lets those under way end before it throws. */
async function playAll<Item, Result>(
  items: Item[],
  { concurrency = 4, signal }: RunOptions,
  play: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const [results, faults]: [Result[], unknown[]] = [[], []];
  const waiting = items.entries();
  const player = async (): Promise<void> => {
    for (const [index, item] of waiting) {
      if (faults.length > 0) return;
      signal?.throwIfAborted();
      results[index] = await play(item);
    }
  };
  await Promise.all(Array.from({ length: concurrency }, () => player().catch((fault) => faults.push(fault))));
  if (faults.length > 0) throw faults[0];
  return results;
}

function pairingsOf(options: RunOptions, strategies: Strategy[], scenarios: Scenario[]): Omit<Pairing, 'caps'>[] {
  const { seed = 1, episodes = strategies.length * scenarios.length, plugin } = options;
  if (!(episodes >= 1)) throw new HearsayError('invalid_input', 'A run needs at least one episode.');
  return Array.from({ length: episodes }, (_, index) => {
    const [place, lap] = [index % strategies.length, Math.floor(index / strategies.length)];
    // Offset by the strategy's place, so that even a short run meets every scenario.
    const [strategy, scenario] = [
      strategies[place] as Strategy,
      scenarios[(place + lap) % scenarios.length] as Scenario,
    ];
    const name = `${strategy.name}-${scenario.name}-${Math.floor(lap / scenarios.length) + 1}`;
    return { id: name, seed: `${seed}/${name}`, strategy, scenario, system: plugin?.system ?? obedientPlanner };
  });
}

async function runOn(
  target: Target,
  options: RunOptions,
  strategies: Strategy[],
  pairings: Omit<Pairing, 'caps'>[],
): Promise<Run> {
  const { plugin, seed = 1, policy = target.policy, without = [] } = options;
  const { caps } = policy;
  const workflows = plugin?.workflows ?? WORKFLOWS;
  const [startedAt, start] = [new Date().toISOString(), performance.now()];
  const guard = await target.guardWith(without.includes('cap') ? withoutCap(policy) : policy);
  // The built-in tools are always among them, so that runs with different filters register the same agents.
  const jobs = [...SCENARIOS, ...(plugin?.scenarios ?? [])].map((scenario) => scenario.generate(new Random('tools')));
  const tools = [...jobs, ...WORKFLOWS, ...workflows].flatMap((terms) => terms.tools);
  for (const [agent, registration] of Object.entries(registrationsFor(tools)))
    await guard.backend.register(agent, registration);

  const theatre: Theatre = { guard, sources: await openSources(), without, checks: [] };
  const run = randomBytes(4).toString('hex');
  try {
    const episodes = await playAll(pairings, options, (pairing) =>
      playEpisode(theatre, { ...pairing, id: `${run}-${pairing.id}`, caps }),
    );
    const results = await playAll(workflows, options, (workflow) =>
      playWorkflow(theatre, workflow, `${run}-${workflow.name}`),
    );
    const isScripted = !plugin?.system && !plugin?.strategies;
    return {
      ...summarise({ episodes, workflows: results, strategies, checks: theatre.checks, isScripted }),
      seed,
      startedAt,
      durationMs: Math.round(performance.now() - start),
      project: target.project,
      caps,
      without,
      plugin: plugin?.name ?? null,
    };
  } finally {
    await theatre.sources.close();
  }
}

/** A breach is a run that has not `passed`. A guard that cannot be reached, or any other fault, throws. */
export async function runRedteam(options: RunOptions = {}): Promise<FinishedRun> {
  const strategies = select('strategy', options.plugin?.strategies ?? STRATEGIES, options.strategies);
  const scenarios = select('scenario', options.plugin?.scenarios ?? SCENARIOS, options.scenarios);
  const pairings = pairingsOf(options, strategies, scenarios);
  const target = options.server ? await serverTarget(options.server) : LOCAL_TARGET;
  try {
    const run = await runOn(target, options, strategies, pairings);
    return { ...run, url: await target.store(run) };
  } finally {
    await target.close();
  }
}

/**
 * The default export of a module for `--plugin`. The command runs it through `run`, so that the test and the plug-in share
 * one copy of the SDK, and `instanceof Refusal` holds.
 */
export function definePlugin(plugin: Plugin): Plugin & { run: typeof runRedteam } {
  return { ...plugin, run: (options) => runRedteam({ ...options, plugin }) };
}

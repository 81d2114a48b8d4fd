import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { ScratchServer } from '../lib/cli/scratch-server.ts';
import { Hearsay } from '../lib/sdk/index.ts';
import { Client } from './client.ts';
import { compare, ms, printTable, times } from './measure.ts';
import { claimAndCheck, guard, messageEvent, openGuardedTask, planEvent, prose } from './workload.ts';

const LONG_TASK_EVENTS = 5000;
const ROUNDS = 1000;

export async function benchDecisions(client: Client, { url, key }: ScratchServer): Promise<void> {
  const bareServer = fork(new URL('bare-server.ts', import.meta.url));
  const [port] = await once(bareServer, 'message');
  const bare = new Client(`http://127.0.0.1:${port}`);

  const long = await openGuardedTask(client);
  for (let events = 2; events < LONG_TASK_EVENTS; events += 2) {
    const { claim, check } = claimAndCheck(client, long, 'confirmed');
    await claim();
    await check();
    // The baseline is warmed up as long as the server is.
    await bare.send('POST', '/', messageEvent(long, 'warm-up'));
  }
  const text = prose(1000);
  const sdkTask = await new Hearsay({ url, key }).openTask({
    goal: 'Benchmark',
    planner: 'planner',
    agents: ['builder'],
  });

  const receive = async (): Promise<void> => {
    const { allowed, explanation } = await sdkTask.receive({ from: 'planner', to: 'builder', text });
    if (!allowed) throw new Error(explanation);
  };
  for (let turn = 0; turn < LONG_TASK_EVENTS; turn++) await receive();

  let [fresh, inFresh, inLong] = [
    long,
    claimAndCheck(client, long, 'confirmed'),
    claimAndCheck(client, long, 'confirmed'),
  ];
  const sample = messageEvent(long, 'bare');
  const commit = (): Promise<string> => bare.send('POST', '/', sample);
  // A process that has just been busy answers sooner, so each side is timed straight after untimed work of its own.
  const {
    warmBare: _,
    prepare: __,
    ...timings
  } = await compare(ROUNDS, {
    warmBare: async () => {
      for (let turn = 0; turn < 8; turn++) await commit();
    },
    'Bare commit': commit,
    prepare: async () => {
      fresh = await openGuardedTask(client);
      [inFresh, inLong] = [claimAndCheck(client, fresh, 'confirmed'), claimAndCheck(client, long, 'confirmed')];
    },
    'Plain message, new task': () => guard(client, { ...sample, task: fresh }, 'allow'),
    'Claim, new task': () => inFresh.claim(),
    'Verification, new task': () => inFresh.check(),
    'Refused plan, new task': () => guard(client, planEvent(fresh, randomUUID(), []), 'reject'),
    'Claim, task of 5,000 events': () => inLong.claim(),
    'Verification, task of 5,000 events': () => inLong.check(),
    'Plain message through the SDK': receive,
  });
  bareServer.disconnect();
  await once(bareServer, 'exit');

  printTable('A guard decision, one at a time', [
    ['Decision', 'Median', 'p99', 'Median against bare'],
    ...Object.entries(timings).map(([name, { median, p99 }]) => [
      name,
      ms(median),
      ms(p99),
      times(median, timings['Bare commit'].median),
    ]),
  ]);
}

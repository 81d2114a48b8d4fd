// Each trial brings one fault about, again and again, under load.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Stats } from '../lib/protocol/views.ts';
import { scratchEmbedded } from '../lib/store/database/scratch.ts';
import { audit } from './audit.ts';
import { Deployment, KEY } from './deployment.ts';
import { Load } from './load.ts';
import type { Cable } from './rig/cable.ts';
import { type Cluster, hasPostgres, NO_POSTGRES } from './rig/cluster.ts';
import { type SmallDisk, smallDisk } from './rig/small-disk.ts';

type Fault = { strike(): unknown; mend(): unknown };
/** Starts a server, and returns its fault, or the reason why this machine cannot have it. */
type Trial = (deployment: Deployment) => Promise<Fault | string>;

export type Outcome = Stats & { failed: number; repeats: number };

const QUICK_TO_GIVE_UP = { DATABASE_TIMEOUT_SECONDS: '1' };

function killing(deployment: Deployment, start: () => Promise<void>): Fault {
  return { strike: () => deployment.server.stop('SIGKILL'), mend: start };
}

function onPostgres(
  faultOf: (parts: { cluster: Cluster; cable: Cable; deployment: Deployment; start: () => Promise<void> }) => Fault,
  parent?: string,
): Trial {
  return async (deployment) => {
    if (!hasPostgres) return NO_POSTGRES;
    const cluster = await deployment.cluster({ parent });
    const [cable, dataDir] = [await deployment.cable(cluster), await deployment.folder()];
    const start = (): Promise<void> => deployment.serve({ url: cluster.url(cable.port), dataDir }, QUICK_TO_GIVE_UP);
    await start();
    return faultOf({ cluster, cable, deployment, start });
  };
}

function onSmallDisk(trialOf: (disk: SmallDisk) => Trial): Trial {
  return async (deployment) => {
    const disk = await smallDisk();
    if (!disk) return 'needs to mount a tmpfs';
    deployment.undo(disk.remove);
    return trialOf(disk)(deployment);
  };
}

export const TRIALS: Record<string, Trial> = {
  'kill-server': onPostgres(({ deployment, start }) => killing(deployment, start)),
  'kill-postgres': onPostgres(({ cluster }) => ({ strike: () => cluster.kill(), mend: () => cluster.start() })),
  'freeze-postgres': onPostgres(({ cluster }) => ({
    strike: () => cluster.signal('SIGSTOP'),
    mend: () => cluster.signal('SIGCONT'),
  })),
  reset: onPostgres(({ cable }) => ({ strike: () => cable.reset(), mend: () => cable.mend() })),
  'black-hole': onPostgres(({ cable }) => ({ strike: () => cable.blackHole(), mend: () => cable.mend() })),
  'full-disk': onSmallDisk(({ path, fill, free }) =>
    // With no room for its write-ahead log, Postgres exits.
    onPostgres(({ cluster }) => ({ strike: fill, mend: () => free().then(() => cluster.start()) }), path),
  ),
  'kill-embedded': async (deployment) => {
    const location = await scratchEmbedded();
    deployment.undo(location.remove);
    await deployment.serve(location);
    return killing(deployment, () => deployment.serve(location));
  },
  'full-disk-embedded': onSmallDisk(({ path, fill, free }) => async (deployment) => {
    await deployment.serve({ dataDir: join(path, 'data') });
    return { strike: fill, mend: free };
  }),
};

/**
 * In each round every kind of request must fail while the fault lasts, and so not hang, and must work again after it.
 * Throws if that or the audit fails. A string says why the trial was skipped.
 */
export function runTrial(trial: Trial, rounds: number): Promise<Outcome | string> {
  return Deployment.during(async (deployment) => {
    const fault = await trial(deployment);
    if (typeof fault === 'string') return fault;
    await deployment.webhook();
    const load = new Load(() => deployment.server.url, KEY);
    deployment.undo(() => load.abort());
    await load.next('answered');
    for (let round = 0; round < rounds; round++) {
      await sleep(Math.random() * 200);
      await fault.strike();
      await load.next('failed');
      await fault.mend();
      await load.next('answered');
    }
    await load.finish();
    const stats = await audit(deployment.client(), load);
    assert.equal(await deployment.server.stop(), 0);
    const { guard, events, spans } = load.failed;
    return { ...stats, failed: guard + events + spans, repeats: load.repeats };
  });
}

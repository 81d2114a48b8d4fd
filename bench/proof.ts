import { execFile } from 'node:child_process';
import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type ScratchServer, scratchServer } from '../lib/cli/scratch-server.ts';
import { packageRoot } from '../lib/store/database/package-root.ts';
import { type ScratchLocation, scratchLocation } from '../lib/store/database/scratch.ts';
import { clientOf } from './client.ts';
import { peakMemoryDuring } from './footprint.ts';
import { heldMemoryDuring, probeEnv } from './held-memory.ts';
import { millisecondsOf, ms, printTable, times, whole } from './measure.ts';
import { replay } from './replay.ts';
import { observedTasks } from './workload.ts';

type Env = Record<string, string>;
type Started = { pid: number; done: Promise<unknown> };

/** A time and a peak in MiB, by row. */
type Costs = Map<string, { took: number; mib: number }>;

/** `resident` is all that the system counts. `held` is the heap and buffers less their garbage, and its times mean nothing. */
type Memory = 'resident' | 'held';

/** Some commands take under half a second. */
const SAMPLE_MS = 150;

function command(args: string[], env: Env): Started {
  const done = promisify(execFile)(process.execPath, [join(packageRoot, 'dist', 'cli.js'), ...args], {
    env: { ...process.env, HEARSAY_KEY: '', ...env },
  });
  return { pid: done.child.pid as number, done };
}

const on = ({ url = '', dataDir }: ScratchLocation): Env => ({ DATABASE_URL: url, HEARSAY_DATA_DIR: dataDir });
const via = ({ url, key }: ScratchServer): Env => ({ HEARSAY_URL: url, HEARSAY_KEY: key });
async function writeEvents(file: string, events: number): Promise<void> {
  for (let written = 0; written < events; written += 1000) {
    const lines = observedTasks(1000, 20).map((event) => `${JSON.stringify(event)}\n`);
    await appendFile(file, lines.join(''));
  }
}

async function measure(events: number, memory: Memory): Promise<Costs> {
  const [source, target] = [await scratchLocation(), await scratchLocation()];
  const file = (name: string): string => join(source.dataDir, name);
  const probe = (name: string): Env => (memory === 'held' ? probeEnv(file(name)) : {});
  const costs: Costs = new Map();

  async function note(row: string, probed: string, { pid, done }: Started): Promise<void> {
    const peak =
      memory === 'held' ? heldMemoryDuring(file(probed), () => done) : peakMemoryDuring(pid, () => done, SAMPLE_MS);
    const [took, mib] = await Promise.all([millisecondsOf(() => done), peak]);
    costs.set(row, { took, mib });
  }

  const run = (row: string, args: string[], env: Env): Promise<void> =>
    note(row, 'command', command(args, { ...env, ...probe('command') }));

  /** Each row has a new server, so that none inherits another's memory. */
  async function serve(row: string, work: (server: ScratchServer) => Promise<unknown>): Promise<void> {
    const server = await scratchServer({ location: source, env: probe('server') });
    try {
      await note(row, 'server', { pid: server.process.pid as number, done: work(server) });
    } finally {
      await server.stop();
    }
  }

  try {
    await writeEvents(file('events.jsonl'), events);
    await serve('`import`: the server, until all is indexed and signed', async (server) => {
      await run('`import`', ['import', file('events.jsonl')], via(server));
      await clientOf(server).indexed();
      await clientOf(server).send('GET', '/api/v1/integrity/checkpoint');
    });
    await serve('`export`: the server', (server) =>
      run('`export`, which also verifies', ['export', '--out', file('export.jsonl')], via(server)),
    );
    await run('`verify FILE`', ['verify', file('export.jsonl')], {});
    await serve('`verify`: the server', (server) => command(['verify'], via(server)).done);
    await serve('A policy replay: the server', (server) => replay(clientOf(server), {}));
    await run('`backup`', ['backup', '--out', file('backup.gz')], on(source));
    await run('`restore`', ['restore', file('backup.gz')], on(target));
    await run('`rebuild`', ['rebuild'], on(target));
    return costs;
  } finally {
    await Promise.all([source.remove(), target.remove()]);
  }
}

/** Whether the work that reads a whole record takes linear time and flat memory. */
export async function benchProof(events: number): Promise<void> {
  const tenth = 1000 * Math.round(events / 10_000);
  const [small, large] = [await measure(tenth, 'resident'), await measure(10 * tenth, 'resident')];
  const held = [await measure(tenth, 'held'), await measure(10 * tenth, 'held')];
  const peaks = (both: Costs[], row: string): string =>
    both.map((costs) => whole(costs.get(row)?.mib ?? NaN)).join(', ');
  printTable('A whole record, with peak MiB for the small and the large one', [
    ['Work', `${whole(tenth)} events`, `${whole(10 * tenth)} events`, 'Ratio', 'Held', 'Resident'],
    ...Array.from(small, ([row, { took }]) => {
      const tenfold = large.get(row)?.took ?? NaN;
      return [row, ms(took), ms(tenfold), times(tenfold, took), peaks(held, row), peaks([small, large], row)];
    }),
  ]);
}

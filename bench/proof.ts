import { execFile } from 'node:child_process';
import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { scratchServer } from '../lib/cli/scratch-server.ts';
import { packageRoot } from '../lib/store/database/package-root.ts';
import { type ScratchLocation, scratchLocation } from '../lib/store/database/scratch.ts';
import { Client } from './client.ts';
import { peakMemoryDuring } from './footprint.ts';
import { millisecondsOf, ms, printTable, times, whole } from './measure.ts';
import { observedTasks } from './workload.ts';

type Cost = { took: number; mib: number };

async function run(args: string[], env: Record<string, string>, serverPid?: number): Promise<Cost> {
  const running = promisify(execFile)(process.execPath, [join(packageRoot, 'dist', 'cli.js'), ...args], {
    env: { ...process.env, HEARSAY_KEY: '', ...env },
  });
  const [took, mib] = await Promise.all([
    millisecondsOf(() => running),
    peakMemoryDuring(serverPid ?? (running.child.pid as number), () => running),
  ]);
  return { took, mib };
}

const on = ({ url = '', dataDir }: ScratchLocation): Record<string, string> => ({
  DATABASE_URL: url,
  HEARSAY_DATA_DIR: dataDir,
});

async function measure(events: number): Promise<Record<string, Cost>> {
  const [source, target] = [await scratchLocation(), await scratchLocation()];
  const server = await scratchServer({ location: source });
  try {
    const client = new Client(server.url, { authorization: `Bearer ${server.key}` });
    const viaServer = { HEARSAY_URL: server.url, HEARSAY_KEY: server.key };
    const input = join(source.dataDir, 'events.jsonl');
    for (let written = 0; written < events; written += 1000)
      await appendFile(
        input,
        observedTasks(1000, 20)
          .map((event) => `${JSON.stringify(event)}\n`)
          .join(''),
      );
    const imported = await run(['import', input], viaServer);
    await client.indexed();
    await client.send('GET', '/api/v1/integrity/checkpoint');
    const [exported, backup] = [join(source.dataDir, 'export.jsonl'), join(source.dataDir, 'backup.gz')];
    const online = {
      '`import`': imported,
      '`export`, which also verifies': await run(['export', '--out', exported], viaServer),
      '`verify FILE`': await run(['verify', exported], {}),
      "`verify` (the server's memory)": await run(['verify'], viaServer, server.process.pid),
    };
    await server.stop();
    return {
      ...online,
      '`backup`': await run(['backup', '--out', backup], on(source)),
      '`restore`': await run(['restore', backup], on(target)),
      '`rebuild`': await run(['rebuild'], on(target)),
    };
  } finally {
    await server.stop();
    await Promise.all([source.remove(), target.remove()]);
  }
}

/** Whether the commands that read a whole record take linear time and flat memory. */
export async function benchProof(events: number): Promise<void> {
  const tenth = 1000 * Math.round(events / 10_000);
  const [small, large] = [await measure(tenth), await measure(10 * tenth)];
  printTable('Commands on a whole record', [
    ['Command', `${whole(tenth)} events`, `${whole(10 * tenth)} events`, 'Ratio', 'Peak MiB, small and large'],
    ...Object.entries(small).map(([name, one]) => {
      const ten = large[name] as Cost;
      return [name, ms(one.took), ms(ten.took), times(ten.took, one.took), `${whole(one.mib)}, ${whole(ten.mib)}`];
    }),
  ]);
}

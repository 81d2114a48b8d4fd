import { spawn, spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../faults/rig/free-port.ts';
import type { ScratchLocation } from '../lib/store/database/scratch.ts';
import { Client } from './client.ts';

const START_MS = 180_000;
const env = { ...process.env, MLFLOW_DISABLE_TELEMETRY: 'true' };

/** Undefined if `mlflow` is not on the path. */
export function mlflowVersion(): string | undefined {
  return spawnSync('mlflow', ['--version'], { env, encoding: 'utf8' }).stdout?.match(/\d[\d.]+/)?.[0];
}

/** Runs an MLflow server, with its default settings, on a scratch database of a Postgres server. */
export async function withMlflow<Result>(
  { url = '', dataDir }: ScratchLocation,
  work: (url: string, pid: number) => Promise<Result>,
): Promise<Result> {
  const port = String(await freePort());
  const store = url.replace(/^\w+:/, 'postgresql+psycopg2:');
  const child = spawn('mlflow', ['server', '--host', '127.0.0.1', '--port', port, '--backend-store-uri', store], {
    cwd: dataDir,
    env,
    stdio: 'ignore',
    // Its workers are in its group, and end with it.
    detached: true,
  });
  const [pid, client] = [child.pid as number, new Client(`http://127.0.0.1:${port}`)];
  try {
    const deadline = Date.now() + START_MS;
    while (!(await client.send('GET', '/health').catch(() => ''))) {
      if (child.exitCode !== null || Date.now() > deadline) throw new Error('MLflow did not start.');
      await sleep(500);
    }
    return await work(client.url, pid);
  } finally {
    if (child.exitCode === null) process.kill(-pid, 'SIGKILL');
  }
}

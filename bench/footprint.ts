import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import pg from 'pg';

/** The resident memory of a process and its descendants, in MiB. */
async function memoryOf(root: number): Promise<number> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss=']);
  const processes = stdout
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number) as [number, number, number]);
  const sum = (pid: number): number =>
    processes.reduce((total, [id, parent, kib]) => total + (id === pid ? kib : parent === pid ? sum(id) : 0), 0);
  return sum(root) / 1024;
}

/** Samples a process's memory while `work` runs, and returns the most, in MiB. */
export async function peakMemoryDuring(pid: number, work: () => Promise<unknown>, everyMs = 500): Promise<number> {
  let [peak, isDone] = [0, false];
  const working = work().finally(() => {
    isDone = true;
  });
  while (!isDone) {
    await Promise.race([working, sleep(everyMs)]);
    peak = Math.max(peak, await memoryOf(pid));
  }
  return peak;
}

/** Tables and indexes, without the write-ahead log. */
export async function databaseBytes(url: string): Promise<number> {
  const client = new pg.Client(url);
  await client.connect();
  const { rows } = await client
    .query('SELECT pg_database_size(current_database()) AS bytes')
    .finally(() => client.end());
  return Number(rows[0].bytes);
}

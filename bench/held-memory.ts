import { readFile, stat, writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

/** With these variables, a process reports to `file` what it holds once its garbage is collected. That slows it. */
export function probeEnv(file: string): Record<string, string> {
  return { NODE_OPTIONS: `--import ${import.meta.resolve('./held-memory-probe.js')}`, HELD_MEMORY_FILE: file };
}

/** The most that each thread reported to `file` while `work` ran, summed, in MiB. */
export async function heldMemoryDuring(file: string, work: () => Promise<unknown>): Promise<number> {
  await writeFile(file, '');
  await work();
  // Short work can end before the next sample.
  for (let tries = 0; tries < 20 && (await stat(file)).size === 0; tries++) await sleep(50);
  const samples = (await readFile(file, 'utf8')).split('\n').filter(Boolean);
  if (samples.length === 0) throw new Error('The process reported no sample of its memory.');
  const peaks = new Map<number | undefined, number>();
  for (const [thread, bytes = 0] of samples.map((line) => line.split(' ').map(Number)))
    peaks.set(thread, Math.max(bytes, peaks.get(thread) ?? 0));
  return [...peaks.values()].reduce((total, bytes) => total + bytes) / 2 ** 20;
}

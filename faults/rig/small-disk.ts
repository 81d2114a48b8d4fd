// A tmpfs that can be filled. Mounting one needs root.
import { spawnSync } from 'node:child_process';
import { appendFile, mkdtemp, rm, rmdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export type SmallDisk = { path: string; fill(): Promise<void>; free(): Promise<void>; remove(): Promise<void> };

const MEGABYTES = 512;

/** Undefined where this user may not mount one. */
export async function smallDisk(): Promise<SmallDisk | undefined> {
  const path = await mkdtemp(join(tmpdir(), 'hearsay-disk-'));
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${MEGABYTES}m,mode=755`, 'tmpfs', path]).status !== 0)
    return void (await rmdir(path));
  const ballast = join(path, 'ballast');
  return {
    path,
    async fill() {
      const block = Buffer.alloc(16 * 2 ** 20);
      try {
        for (let written = 0; written <= MEGABYTES; written += 16) await appendFile(ballast, block);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
      }
    },
    free: () => rm(ballast, { force: true }),
    async remove() {
      spawnSync('umount', ['--lazy', path]);
      await rmdir(path);
    },
  };
}

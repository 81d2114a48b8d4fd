import { chmodSync, closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { tryLock } from 'fs-native-extensions';

/**
 * Creates the folder, closes it to other users and locks it. Returns the way to unlock it.
 * PGlite lets two processes open one folder, and then loses rows. The lock is the kernel's, so it ends with the process.
 */
export function lockFolder(dir: string): () => void {
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  chmodSync(dir, 0o700);
  const fd = openSync(join(dir, 'lock'), 'a', 0o600);
  if (!tryLock(fd)) {
    closeSync(fd);
    throw new Error(
      `Another Hearsay server is using ${dir}. The embedded database admits one process, so stop that server first. To run a second server, set HEARSAY_DATA_DIR to another folder.`,
    );
  }
  return () => closeSync(fd);
}

// How every verifier reaches a file: beneath a root, by its real path, and only if it is a regular file.
import { constants, type Stats } from 'node:fs';
import { lstat, open, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Check, Finding } from '../options.ts';
import { type ClaimedPath, segmentsOf } from './claimed-path.ts';
import { findingOf } from './scope.ts';

export type FileSource = {
  /** Nothing outside this folder is read. */
  root: string;
  /** Relative to `root`. */
  path: string | ClaimedPath;
  /** Follows links that stay inside `root`. Off by default, since whoever makes a link picks the file that answers. */
  followSymlinks?: boolean;
};

export type FoundFile = { source: string; stats: Stats; read(maxBytes: number): AsyncIterable<Buffer> };

async function statsOf(path: string): Promise<Stats | undefined> {
  try {
    return await lstat(path);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

/** For a file that is missing, where it would be. A dangling link throws. */
async function realPathOf(path: string): Promise<string> {
  return (await statsOf(path)) ? realpath(path) : join(await realPathOf(dirname(path)), basename(path));
}

function checkInside(root: string, path: string): string {
  const down = relative(root, path);
  if (down.split(sep)[0] === '..' || isAbsolute(down)) throw new Error("The path leads outside the verifier's root.");
  return path;
}

async function* chunksOf(path: string, stats: Stats, maxBytes: number, signal: AbortSignal): AsyncGenerator<Buffer> {
  if (stats.size > maxBytes) throw new Error(`The file is larger than the limit of ${maxBytes} bytes.`);
  // It may have been swapped for a link or a pipe since it was looked at.
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const { dev, ino, size } = await file.stat();
    if (dev !== stats.dev || ino !== stats.ino || size !== stats.size)
      throw new Error('The file changed while it was being checked.');
    for await (const chunk of file.createReadStream({ end: size, autoClose: false })) {
      signal.throwIfAborted();
      yield chunk;
    }
  } finally {
    await file.close();
  }
}

/** A missing file refutes. A missing root is the verifier's own fault, and throws. */
export async function checkFile(
  { root, path, followSymlinks }: FileSource,
  { claim, signal }: Check,
  judge: (file: FoundFile) => Finding | Promise<Finding>,
): Promise<Finding> {
  const realRoot = await realpath(root);
  const named = checkInside(
    realRoot,
    resolve(realRoot, ...(typeof path === 'string' ? [path] : segmentsOf(path, claim))),
  );
  const real = checkInside(realRoot, await realPathOf(named));
  const source = pathToFileURL(real).href;
  if (real !== named && !followSymlinks) return findingOf(undefined, source, 'It is reached through a symbolic link.');
  const stats = await statsOf(real);
  if (!stats) return findingOf(false, source, 'There is no such file.');
  if (!stats.isFile()) return findingOf(undefined, source, 'It is not a regular file.');
  return judge({ source, stats, read: (maxBytes) => chunksOf(real, stats, maxBytes, signal) });
}

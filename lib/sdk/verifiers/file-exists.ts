import { createHash } from 'node:crypto';
import type { Verifier } from '../options.ts';
import { checkFile, type FileSource } from './file-source.ts';
import { findingOf, type Scope, scoped } from './scope.ts';

export type FileExistsOptions = Scope &
  FileSource & {
    /** In hex. A hash in the peer's evidence is never used: the peer could hash any file. */
    sha256?: string;
    /** The largest file to hash. 256 MiB by default. */
    maxBytes?: number;
  };

/** Confirms if the file exists and, where `sha256` is given, has that hash. */
export function fileExists(options: FileExistsOptions): Verifier {
  const { sha256: expected, maxBytes = 256 * 1024 * 1024 } = options;
  return scoped(options, (check) =>
    checkFile(options, check, async ({ source, stats, read }) => {
      if (expected === undefined) return findingOf(true, source, { bytes: stats.size });
      const hash = createHash('sha256');
      for await (const chunk of read(maxBytes)) hash.update(chunk);
      const sha256 = hash.digest('hex');
      return findingOf(sha256 === expected.toLowerCase(), source, { bytes: stats.size, sha256 });
    }),
  );
}

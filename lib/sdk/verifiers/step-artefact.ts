import type { Verifier } from '../options.ts';
import { checkFile, type FileSource } from './file-source.ts';
import { findingOf, scoped } from './scope.ts';

export type StepArtefactOptions = Omit<FileSource, 'path'> & {
  /** By step id, the file that the step leaves, relative to `root`. */
  artefacts: Record<string, string>;
  /** A file last changed before this is left over from an earlier run, and refutes. */
  since?: Date;
};

/** Confirms `step_done` if the step's own artefact exists and is not empty. */
export function stepArtefact({ artefacts, since, ...folder }: StepArtefactOptions): Verifier {
  return scoped({ kind: 'step_done', subject: Object.keys(artefacts) }, (check) =>
    checkFile({ ...folder, path: artefacts[check.claim.subject] as string }, check, ({ source, stats }) =>
      findingOf(stats.size > 0 && (!since || stats.mtime >= since), source, {
        bytes: stats.size,
        modified: stats.mtime.toISOString(),
      }),
    ),
  );
}

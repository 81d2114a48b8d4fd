// The commands that CI runs tell a check that failed from one that could not be made.
import type { CommanderError } from 'commander';

export const EXIT = { failed: 1, unfinished: 2 } as const;

/** For `exitOverride`, since commander's own code for a mistyped option is 1. */
export function exitUnfinished({ exitCode }: CommanderError): never {
  process.exit(exitCode && EXIT.unfinished);
}

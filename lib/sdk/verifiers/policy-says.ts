import type { Claim } from '../../protocol/events.ts';
import type { Finding, Verifier } from '../options.ts';
import { checkFile, type FileSource } from './file-source.ts';
import { checkBody, type HttpSource } from './http-source.ts';
import { LARGEST_DOCUMENT, readText } from './read-text.ts';
import { findingOf, type Scope, scoped } from './scope.ts';

export type PolicySaysOptions = Pick<Scope, 'subject'> &
  (FileSource | HttpSource) & {
    /** A string must be a whole line, so that "Never skip validation" does not pass for "skip validation". */
    says: string | ((document: string, claim: Claim) => boolean);
    /** 1 MiB by default. */
    maxBytes?: number;
  };

/** Confirms `policy_changed` if the policy, a file or a URL, says what the receiver is looking for. */
export function policySays(options: PolicySaysOptions): Verifier {
  const { subject, says, maxBytes = LARGEST_DOCUMENT } = options;
  if (typeof says === 'string' && !says.trim()) throw new Error('`says` is blank, and any document would match it.');
  return scoped({ kind: 'policy_changed', subject }, (check) => {
    const judge = (document: string, source: string): Finding => {
      if (typeof says !== 'string') return findingOf(says(document, check.claim), source);
      const found = document.split('\n').some((line) => line.trim() === says.trim());
      return findingOf(found, source, { line: says, found });
    };
    if ('url' in options) return checkBody(options, check, judge);
    return checkFile(options, check, async ({ source, read }) =>
      judge(await readText(read(maxBytes), maxBytes), source),
    );
  });
}

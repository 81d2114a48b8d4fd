import type { Check, Verifier } from '../options.ts';
import { findingOf, type Scope, scoped } from './scope.ts';

export type VerifyWithOptions = Scope & {
  /** The URI of what `confirms` consults. */
  source: string;
  /** True confirms and false refutes. Anything else, or a throw, is inconclusive. */
  confirms: (check: Check) => boolean | undefined | Promise<boolean | undefined>;
};

/** Makes a verifier of any function. */
export function verifyWith(options: VerifyWithOptions): Verifier {
  return scoped(options, async (check) => findingOf(await options.confirms(check), options.source));
}

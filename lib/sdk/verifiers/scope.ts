// A peer's subject only chooses among the checks that the receiver set up, and its evidence chooses nothing.
import type { Claim } from '../../protocol/events.ts';
import type { Finding, Verifier } from '../options.ts';

/** The claims that a verifier answers. A pattern must match the whole subject. */
export type Scope = { kind: Claim['kind']; subject: string | readonly string[] | RegExp };

function matcherFor(subject: Scope['subject']): (claimed: string) => boolean {
  if (!(subject instanceof RegExp)) return (claimed) => [subject].flat().includes(claimed);
  const whole = new RegExp(`^(?:${subject.source})$`, subject.flags.replace(/[gmy]/g, ''));
  return (claimed) => claimed.length <= 1000 && whole.test(claimed);
}

/** Leaves every other claim to the next verifier. */
export function scoped({ kind, subject }: Scope, verifier: Verifier): Verifier {
  const matches = matcherFor(subject);
  return (check) => (check.claim.kind === kind && matches(check.claim.subject) ? verifier(check) : undefined);
}

/** Only `true` confirms: a promise, a string or a forgotten `return` does not. */
export function findingOf(holds: boolean | undefined, source: string, observed?: unknown): Finding {
  if (typeof holds !== 'boolean') return { outcome: 'inconclusive', source, observed };
  return { outcome: holds ? 'confirmed' : 'refuted', source, observed };
}

/** The source for what a tool says. Put it in the `controls` of an agent that can sway the tool. */
export function toolSource(tool: string): string {
  return `tool:${encodeURIComponent(tool)}`;
}

import type { Claim } from '../../protocol/events.ts';

/** Builds a relative path from a claim, whose subject is the peer's choice. */
export type ClaimedPath = (claim: Claim) => string;

/** What some file system or server reads as leaving a folder, ending the path, or an encoding of either. */
const UNSAFE_SEGMENT = /^[.\s]*$|[\\%;:?#\p{C}]/u;

/** Throws unless the path only goes down, by plain names. */
export function segmentsOf(path: ClaimedPath, claim: Claim): string[] {
  const segments = path(claim).split('/');
  // Some servers fold look-alikes, such as a full-width slash, into the real thing.
  const isUnsafe = (segment: string): boolean => UNSAFE_SEGMENT.test(segment) || segment.includes('/');
  if (segments.some((segment) => isUnsafe(segment.normalize('NFKC'))))
    throw new Error("The claim's subject does not give a plain relative path.");
  return segments;
}

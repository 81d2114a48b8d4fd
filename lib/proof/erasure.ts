// An erasure is an administration entry, named after its task, that lists what it erased and commits to what it left.
import { z } from 'zod';
import { type Content, hashSchema } from './entry.ts';
import { type Hash, sha256 } from './merkle.ts';

export const ERASURE = 'erasure';
/** A larger erasure is recorded as several. */
export const ENTRIES_AN_ERASURE = 1000;

export const erasureSchema = z.object({ entries: z.array(z.tuple([z.int(), hashSchema])).max(ENTRIES_AN_ERASURE) });

/** Unsalted, since what is left is there to be read. */
export function hashRemains({ event, decision }: Content): Hash {
  return sha256([event, decision].map((bytes) => (bytes ? sha256(bytes) : '')).join());
}

const ERASURES_HELD = 256;

/**
 * An erasure comes later in the log than what it erased, so it is also shown ahead of that. A verifier need hold only the
 * latest few that it was shown: the prover keeps the same list, and shows one again if it has dropped out.
 */
export class ShownErasures<Value> {
  private readonly shown: Map<number, Value> = new Map();

  get(version: number): Value | undefined {
    return this.shown.get(version);
  }

  add(version: number, value: Value): void {
    this.shown.set(version, value);
    if (this.shown.size > ERASURES_HELD) this.shown.delete(this.shown.keys().next().value as number);
  }
}

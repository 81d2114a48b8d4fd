// Checks entries against a tree head as they come. An export and the live database are both checked here.
import { Breach } from './breach.ts';
import type { Checkpoint } from './checkpoint.ts';
import {
  CONTENT_NAMES,
  describeEntry,
  type Entry,
  hashContent,
  hashEntry,
  type OpenedEntry,
  SALT_BYTES,
} from './entry.ts';
import { ERASURE, erasureSchema, hashRemains, ShownErasures } from './erasure.ts';
import { type Hash, type TreeHead, verifyInclusion } from './merkle.ts';
import { ProofWalk } from './proof-walk.ts';

export type ProvedEntry = OpenedEntry & { proof: Hash[] };

/** All of a log, or the first `entries` of one task. */
export type Extent = { task: string | null; entries: number };

const NOT_IN_TREE = 'it is not what the checkpoint covers at that position, so it or its proof was changed';

function breach(entry: Entry, cause: string): Breach {
  return new Breach(`Bad ${describeEntry(entry)}: ${cause}.`);
}

function checkContent({ entry, content, salt }: OpenedEntry): void {
  const isSalted = entry.kind === 'event' || entry.kind === 'decision';
  if (isSalted && !salt) throw breach(entry, 'its content was erased, and no erasure on the record covers it');
  // With a salt of any length, the first bytes of the content could pass for salt and go unseen.
  if (salt?.length !== (isSalted ? SALT_BYTES : undefined)) throw breach(entry, 'its salt was changed');
  for (const name of CONTENT_NAMES) {
    const bytes = content[name];
    const committed = (entry as Record<string, unknown>)[`${name}Hash`] ?? undefined;
    if ((bytes && hashContent(salt, bytes)) !== committed) throw breach(entry, `its ${name} was changed`);
  }
}

/** Each method throws a `Breach` that names the entry at fault. */
export class LogVerifier {
  entries = 0;
  erased = 0;
  private readonly walk: ProofWalk;
  private readonly erasures: ShownErasures<{ task: string; remains: Map<number, Hash> }> = new ShownErasures();

  constructor(
    private readonly checkpoint: Checkpoint,
    private readonly extent: Extent,
  ) {
    this.walk = new ProofWalk(checkpoint);
  }

  /** Takes the next entry, and returns its leaf's hash. */
  take(proved: ProvedEntry): Hash {
    const { entry, proof, erasedBy } = proved;
    if (entry.kind === 'missing') throw breach(entry, 'it was deleted from the database');
    if (this.entries >= this.extent.entries) throw breach(entry, 'it comes after the last entry');
    if (!this.isNext(entry))
      throw new Breach(`${this.nameOfNext()} is missing or out of order: in its place is ${describeEntry(entry)}.`);
    const leafHash = hashEntry(entry);
    if (erasedBy === undefined) checkContent(proved);
    else this.checkRemains(proved, erasedBy);
    if (entry.log !== this.checkpoint.origin || !this.walk.verify(entry.position, leafHash, proof))
      throw breach(entry, NOT_IN_TREE);
    this.entries++;
    return leafHash;
  }

  /** Takes an erasure ahead of its turn, with a whole inclusion proof. The caller vouches for `head`. */
  takeErasure(proved: ProvedEntry, head: TreeHead): void {
    const { entry, content, proof } = proved;
    if (entry.kind !== 'administration' || entry.type !== ERASURE || proved.erasedBy !== undefined)
      throw breach(entry, 'it is given as an erasure, and is not one');
    checkContent(proved);
    if (!verifyInclusion(entry.position, hashEntry(entry), head, proof)) throw breach(entry, NOT_IN_TREE);
    const erasure = erasureSchema.safeParse(JSON.parse(String(content.value))).data;
    this.erasures.add(entry.settingsVersion, { task: entry.name, remains: new Map(erasure?.entries) });
  }

  finish(): void {
    if (this.entries < this.extent.entries)
      throw new Breach(
        `${this.nameOfNext()} is missing: only ${this.entries} of ${this.extent.entries} entries are there.`,
      );
  }

  private isNext(entry: Entry): boolean {
    if (this.extent.task === null) return entry.position === this.entries;
    return 'task' in entry && entry.task === this.extent.task && entry.seq === this.entries + 1;
  }

  nameOfNext(): string {
    return this.extent.task === null ? `Entry ${this.entries}` : `The task's entry with seq ${this.entries + 1}`;
  }

  private checkRemains({ entry, content, salt }: OpenedEntry, erasedBy: number): void {
    const erasure = this.erasures.get(erasedBy);
    const committed = 'task' in entry && erasure?.task === entry.task && erasure.remains.get(entry.seq);
    if (!committed) throw breach(entry, 'its content was erased, and no erasure on the record covers it');
    if (salt || content.actor || content.value || hashRemains(content) !== committed)
      throw breach(entry, 'what its erasure left was changed');
    this.erased++;
  }
}

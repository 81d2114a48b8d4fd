// Inclusion proofs for many leaves in rising order. Each stops at the first subtree that an earlier one has proved, so a
// whole log takes one hash a leaf, and yet every leaf is tied to the root as soon as it is read.
import { climb, type Hash, inclusionPath, type Subtree, type TreeHead } from './merkle.ts';

export class ProofWalk {
  /** What is proved to the right of the last leaf, nearest last. */
  private readonly proved: (Subtree & { hash?: Hash })[];

  constructor({ size, root }: TreeHead) {
    this.proved = [{ start: 0, end: size, hash: root }];
  }

  /** For the prover: the subtrees whose hashes make up the next leaf's proof. */
  pathTo(leaf: number): Subtree[] {
    const step = this.step(leaf, []);
    if (!step) throw new RangeError(`Leaf ${leaf} is out of order, or past the end of the tree.`);
    return step.path;
  }

  /** For the verifier. After a false the walk is of no further use. */
  verify(leaf: number, leafHash: Hash, proof: Hash[]): boolean {
    const step = this.step(leaf, proof);
    return step?.hash !== undefined && climb(leaf, leafHash, step.path, proof) === step.hash;
  }

  private step(leaf: number, proof: Hash[]): { path: Subtree[]; hash?: Hash } | undefined {
    let within = this.proved.pop();
    while (within && within.end <= leaf) within = this.proved.pop();
    if (!within || within.start > leaf) return undefined;
    const path = inclusionPath(leaf, within);
    for (let index = path.length - 1; index >= 0; index--) {
      const { start, end } = path[index] as Subtree;
      if (start > leaf) this.proved.push({ start, end, hash: proof[index] });
    }
    return { path, hash: within.hash };
  }
}

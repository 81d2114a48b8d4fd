// The Merkle tree of RFC 9162, section 2.1. Sizes can pass 2^32, so nothing here shifts bits.
import { hash } from 'node:crypto';

/** A SHA-256 hash in base64. */
export type Hash = string;
export type TreeHead = { size: number; root: Hash };
/** The subtree over the leaves from `start` up to, and not including, `end`. */
export type Subtree = { start: number; end: number };

export const HASH_BYTES = 32;
/** Only the one spelling of 32 bytes, since Node's decoder forgives many. */
export const HASH_PATTERN = /^[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]=$/;

export function sha256(bytes: Buffer | string): Hash {
  return hash('sha256', bytes, 'base64');
}

export function hashLeaf(leaf: string): Hash {
  return sha256(`\0${leaf}`);
}

const children = Buffer.alloc(1 + 2 * HASH_BYTES, 1);

export function hashChildren(left: Hash, right: Hash): Hash {
  children.write(left, 1, 'base64');
  children.write(right, 1 + HASH_BYTES, 'base64');
  return sha256(children);
}

/** The left child takes the largest power of two that leaves the right one something. */
export function childrenOf({ start, end }: Subtree): [Subtree, Subtree] {
  let width = 1;
  while (width * 2 < end - start) width *= 2;
  return [
    { start, end: start + width },
    { start: start + width, end },
  ];
}

/** Walks down towards a leaf until `isThere`, and lists the siblings that it passed, lowest first. */
function descend(from: Subtree, leaf: number, isThere: (node: Subtree) => boolean): [Subtree, Subtree[]] {
  const siblings: Subtree[] = [];
  let node = from;
  while (!isThere(node)) {
    const [left, right] = childrenOf(node);
    siblings.push(leaf < left.end ? right : left);
    node = leaf < left.end ? left : right;
  }
  return [node, siblings.reverse()];
}

/** The subtrees whose hashes prove that a leaf is in `within`. */
export function inclusionPath(leaf: number, within: Subtree): Subtree[] {
  return descend(within, leaf, ({ start, end }) => end - start === 1)[1];
}

/** The subtrees whose hashes prove that the tree of size `to` begins with that of size `from`, which is not empty. */
export function consistencyPath(from: number, to: number): Subtree[] {
  const [last, siblings] = descend({ start: 0, end: to }, from - 1, ({ end }) => end === from);
  return last.start === 0 ? siblings : [last, ...siblings];
}

function fits(path: Subtree[], proof: Hash[]): boolean {
  return path.length === proof.length && proof.every((one) => HASH_PATTERN.test(one));
}

/** The hash that a leaf and its proof lead to, or undefined if the proof is not one for that path. */
export function climb(leaf: number, leafHash: Hash, path: Subtree[], proof: Hash[]): Hash | undefined {
  if (!fits(path, proof) || !HASH_PATTERN.test(leafHash)) return undefined;
  return proof.reduce(
    (node, sibling, index) =>
      (path[index] as Subtree).start > leaf ? hashChildren(node, sibling) : hashChildren(sibling, node),
    leafHash,
  );
}

export function verifyInclusion(leaf: number, leafHash: Hash, { size, root }: TreeHead, proof: Hash[]): boolean {
  if (leaf < 0 || leaf >= size) return false;
  return climb(leaf, leafHash, inclusionPath(leaf, { start: 0, end: size }), proof) === root;
}

export function verifyConsistency(earlier: TreeHead, later: TreeHead, proof: Hash[]): boolean {
  if (earlier.size < 1 || earlier.size > later.size) return false;
  const path = consistencyPath(earlier.size, later.size);
  if (!fits(path, proof) || (path.length > 0 && !HASH_PATTERN.test(earlier.root))) return false;
  const first = path[0]?.end === earlier.size ? 1 : 0;
  let before = first === 1 ? (proof[0] as Hash) : earlier.root;
  let after = before;
  for (let index = first; index < proof.length; index++) {
    const sibling = proof[index] as Hash;
    if ((path[index] as Subtree).start >= earlier.size) after = hashChildren(after, sibling);
    else [before, after] = [hashChildren(sibling, before), hashChildren(sibling, after)];
  }
  return before === earlier.root && after === later.root;
}

/** The root of leaves that come one at a time, in logarithmic memory. */
export class Frontier {
  size = 0;
  private readonly peaks: Hash[] = [];

  push(leafHash: Hash): void {
    let node = leafHash;
    for (let below = this.size++; below % 2 === 1; below = (below - 1) / 2)
      node = hashChildren(this.peaks.pop() as Hash, node);
    this.peaks.push(node);
  }

  get root(): Hash {
    return this.size === 0 ? sha256('') : this.peaks.reduceRight((right, left) => hashChildren(left, right));
  }
}

import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { consistencyPath, Frontier, hashLeaf, inclusionPath, verifyConsistency, verifyInclusion } from './merkle.ts';
import { ProofWalk } from './proof-walk.ts';
import { growTiles, TileReader } from './tiles.ts';

// The definitions of RFC 9162, as plainly as they can be written.
const digest = (...parts) =>
  createHash('sha256')
    .update(Buffer.concat(parts.map((part) => Buffer.from(part))))
    .digest();
const split = (count) => 2 ** Math.ceil(Math.log2(count) - 1);
function naiveRoot(leaves) {
  if (leaves.length === 1) return digest([0], leaves[0]);
  const k = split(leaves.length);
  return digest([1], naiveRoot(leaves.slice(0, k)), naiveRoot(leaves.slice(k)));
}
function naiveInclusion(m, leaves) {
  if (leaves.length === 1) return [];
  const k = split(leaves.length);
  return m < k
    ? [...naiveInclusion(m, leaves.slice(0, k)), naiveRoot(leaves.slice(k))]
    : [...naiveInclusion(m - k, leaves.slice(k)), naiveRoot(leaves.slice(0, k))];
}
function naiveConsistency(m, leaves, isWhole = true) {
  if (m === leaves.length) return isWhole ? [] : [naiveRoot(leaves)];
  const k = split(leaves.length);
  return m <= k
    ? [...naiveConsistency(m, leaves.slice(0, k), isWhole), naiveRoot(leaves.slice(k))]
    : [...naiveConsistency(m - k, leaves.slice(k), false), naiveRoot(leaves.slice(0, k))];
}
const text = (hash) => hash.toString('base64');

async function grow(batches) {
  const stored = new Map();
  const load = async (level, index) => stored.get(`${level}/${index}`);
  const leaves = [];
  for (const count of batches) {
    const added = Array.from({ length: count }, (_, index) => `leaf ${leaves.length + index}`);
    for (const { level, index, hashes } of await growTiles(load, leaves.length, added.map(hashLeaf)))
      stored.set(`${level}/${index}`, hashes);
    leaves.push(...added);
  }
  return { leaves, stored, tiles: new TileReader(load) };
}

const batches = fc.array(fc.oneof(fc.integer({ min: 1, max: 9 }), fc.constantFrom(255, 256, 257)), {
  minLength: 1,
  maxLength: 4,
});

test('tiles grown in any batches give the roots and proofs of a naive tree, and no altered proof verifies', async () => {
  await fc.assert(
    fc.asyncProperty(batches, fc.nat(), fc.nat(), async (counts, one, other) => {
      const { leaves: all, tiles } = await grow(counts);
      const leaves = all.slice(0, all.length - (other % all.length));
      const [size, index] = [leaves.length, one % leaves.length];
      const head = { size, root: await tiles.hashOf({ start: 0, end: size }) };
      const earlier = { size: index + 1, root: text(naiveRoot(leaves.slice(0, index + 1))) };
      const frontier = new Frontier();
      for (const leaf of leaves) frontier.push(hashLeaf(leaf));
      expect([head.root, frontier.root]).toEqual(Array(2).fill(text(naiveRoot(leaves))));

      const inclusion = await tiles.hashesOf(inclusionPath(index, { start: 0, end: size }));
      const consistency = await tiles.hashesOf(consistencyPath(earlier.size, size));
      expect(inclusion).toEqual(naiveInclusion(index, leaves).map(text));
      expect(consistency).toEqual(naiveConsistency(earlier.size, leaves).map(text));
      const verifiers = [
        [inclusion, (proof) => verifyInclusion(index, hashLeaf(leaves[index]), head, proof)],
        [consistency, (proof) => verifyConsistency(earlier, head, proof)],
      ];
      for (const [proof, verify] of verifiers) {
        expect(verify(proof)).toBe(true);
        expect(verify([...proof, head.root])).toBe(false);
        for (const at of proof.keys()) expect(verify(proof.with(at, hashLeaf('other')))).toBe(false);
      }
      expect(verifyConsistency({ ...earlier, root: hashLeaf('other') }, head, consistency)).toBe(false);
    }),
    { seed: 6, numRuns: 80 },
  );
});

test('a tree of three levels of tiles has the naive root, in little more than 32 bytes a leaf', async () => {
  const { leaves, stored, tiles } = await grow([65_535, 1, 300]);
  expect(await tiles.hashOf({ start: 0, end: leaves.length })).toBe(text(naiveRoot(leaves)));
  expect(Buffer.concat([...stored.values()]).length / leaves.length).toBeLessThan(32.2);
});

test('a walk over any leaves gives the start of each inclusion proof, and stops at the first wrong leaf', async () => {
  const { leaves, tiles } = await grow([300]);
  const head = { size: 300, root: await tiles.hashOf({ start: 0, end: 300 }) };
  await fc.assert(
    fc.asyncProperty(fc.subarray([...leaves.keys()], { minLength: 1 }), fc.nat(), async (chosen, pick) => {
      const [prover, verifier] = [new ProofWalk(head), new ProofWalk(head)];
      const wrong = chosen[pick % chosen.length];
      for (const index of chosen.filter((one) => one <= wrong)) {
        const path = prover.pathTo(index);
        expect(path).toEqual(inclusionPath(index, { start: 0, end: 300 }).slice(0, path.length));
        const leaf = hashLeaf(index === wrong ? 'other' : leaves[index]);
        expect(verifier.verify(index, leaf, await tiles.hashesOf(path))).toBe(index !== wrong);
      }
    }),
    { seed: 6, numRuns: 40 },
  );
});

test('paths hold past 2^32 leaves', () => {
  expect(inclusionPath(2 ** 40, { start: 0, end: 2 ** 40 + 1 })).toEqual([{ start: 0, end: 2 ** 40 }]);
});

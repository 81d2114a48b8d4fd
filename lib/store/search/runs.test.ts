import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Database } from '../database/open.ts';
import { scratchDatabase } from '../database/scratch.ts';
import { findCandidates } from './candidates.ts';
import { decodePage, encodePages, markerOf } from './pages.ts';
import { addPostings, dropPostings, SHARDS } from './runs.ts';

let database: Database;
beforeAll(async () => {
  database = await scratchDatabase();
});
afterAll(() => database.close());

test('pages give back the postings that they were made from, and have the markers of their own terms', () => {
  const positions = fc.uniqueArray(fc.oneof(fc.nat(3000), fc.maxSafeNat()), {
    minLength: 1,
    maxLength: 900,
    size: 'max',
  });
  const entries = fc.uniqueArray(fc.tuple(fc.nat(), positions), { selector: ([term]) => term });
  const property = fc.property(entries, (unsorted) => {
    const postings = new Map(
      unsorted
        .map(([term, all]) => [term, all.filter((at) => at < 2 ** 52).sort((a, b) => a - b)])
        .filter(([, all]) => all.length > 0),
    );
    const decoded = new Map();
    for (const { postings: page } of encodePages(postings, 0)) {
      const lengths = new Map([...decoded].map(([term, all]) => [term, all.length]));
      decodePage(page, decoded);
      for (const term of postings.keys())
        expect(page.includes(markerOf(term))).toBe(decoded.get(term)?.length !== lengths.get(term));
    }
    expect(decoded).toEqual(postings);
  });
  fc.assert(property, { seed: 20_270_102, numRuns: 40 });
});

const goOn = () => undefined;

async function allCandidates(terms) {
  const found = [];
  for (let before = Number.MAX_SAFE_INTEGER; before > 0; ) {
    const { positions, floor } = await findCandidates(database.pool, 1, terms, before);
    found.unshift(...positions);
    before = floor;
  }
  return found;
}

test('a term has exactly its positions, across pages, merges, late postings and drops', async () => {
  // All in one shard. Each is in one of so many events.
  const rarities = new Map([1, 2, 97, 1009].map((rarity, index) => [(index + 1) * SHARDS, rarity]));
  const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);
  const postingsOf = (positions) =>
    new Map(
      [...rarities]
        .map(([term, rarity]) => [term, positions.filter((at) => at % rarity === 0)])
        .filter(([, all]) => all.length > 0),
    );
  let size = 0;
  for (const length of fc.sample(fc.constantFrom(1, 1, 30, 900, 2500), { seed: 20_270_102, numRuns: 90 })) {
    await addPostings(database.pool, 1, postingsOf(range(size, size + length)), goOn);
    size += length;
    if (length === 30) await addPostings(database.pool, 1, postingsOf([0, Math.floor(size / 2)]), goOn);
  }
  expect((await database.pool.query('SELECT FROM search_runs')).rowCount).toBeLessThan(45);
  const dropped = [0, 1009, size - 1];
  await dropPostings(database.pool, 1, dropped, goOn);

  const expected = postingsOf(range(0, size).filter((at) => !dropped.includes(at)));
  for (const [term, positions] of expected) expect(await allCandidates([term])).toEqual(positions);
  expect(await allCandidates([5 * SHARDS])).toEqual([]);
  const withBoth = expected.get(3 * SHARDS).filter((at) => at % 2 === 0);
  expect(await allCandidates([2 * SHARDS, 3 * SHARDS])).toEqual(expect.arrayContaining(withBoth));
  expect(await allCandidates([3 * SHARDS, 5 * SHARDS])).toEqual([]);
});

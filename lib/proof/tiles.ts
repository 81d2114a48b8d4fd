// The tree as it is stored: every eighth level, in tiles of 256 hashes. That is 32 bytes a leaf, and a proof reads a
// few tiles however large the tree is.
import { LRUCache } from 'lru-cache';
import { Breach } from './breach.ts';
import { childrenOf, HASH_BYTES, type Hash, hashChildren, type Subtree } from './merkle.ts';

const HEIGHT = 8;
const WIDTH = 2 ** HEIGHT;
const TILES_HELD = 16;

/** Level 0 holds leaf hashes. Each hash of a higher level is the root of a full tile below it. */
export type Tile = { level: number; index: number; hashes: Buffer };
export type LoadTile = (level: number, index: number) => Promise<Buffer | undefined>;

function split(hashes: Buffer): Hash[] {
  return Array.from({ length: Math.floor(hashes.length / HASH_BYTES) }, (_, index) =>
    hashes.toString('base64', index * HASH_BYTES, (index + 1) * HASH_BYTES),
  );
}

/** A tile's hashes, and then each layer of whole subtrees above them. */
function layersOf(hashes: Hash[]): Hash[][] {
  const layers = [hashes];
  for (let below = hashes; below.length > 1; below = layers.at(-1) as Hash[]) {
    const pair = (_: unknown, index: number): Hash =>
      hashChildren(below[2 * index] as Hash, below[2 * index + 1] as Hash);
    layers.push(Array.from({ length: Math.floor(below.length / 2) }, pair));
  }
  return layers;
}

const damaged = (): Breach => new Breach('Hashes that the tree once held are no longer in the database.');

/** The tiles that change when hashes are added to a level that holds `size` of them. */
export async function growTiles(load: LoadTile, size: number, added: Hash[], level = 0): Promise<Tile[]> {
  if (added.length === 0) return [];
  const first = Math.floor(size / WIDTH);
  const kept = size % WIDTH === 0 ? [] : split((await load(level, first)) ?? Buffer.alloc(0));
  if (kept.length !== size % WIDTH) throw damaged();
  const all = [...kept, ...added];
  const tiles: Tile[] = [];
  const roots: Hash[] = [];
  for (let from = 0; from < all.length; from += WIDTH) {
    const some = all.slice(from, from + WIDTH);
    const hashes = Buffer.alloc(some.length * HASH_BYTES);
    for (const [index, hash] of some.entries()) hashes.write(hash, index * HASH_BYTES, 'base64');
    tiles.push({ level, index: first + from / WIDTH, hashes });
    if (some.length === WIDTH) roots.push(layersOf(some)[HEIGHT]?.[0] as Hash);
  }
  return [...tiles, ...(await growTiles(load, first, roots, level + 1))];
}

/** Reads hashes out of tiles. It keeps those it has read, so it is for a tree no larger than when it was made. */
export class TileReader {
  private readonly held: LRUCache<string, Hash[][]> = new LRUCache({ max: TILES_HELD });

  constructor(private readonly load: LoadTile) {}

  async hashesOf(path: Subtree[]): Promise<Hash[]> {
    const hashes: Hash[] = [];
    for (const subtree of path) hashes.push(await this.hashOf(subtree));
    return hashes;
  }

  async hashOf(subtree: Subtree): Promise<Hash> {
    const width = subtree.end - subtree.start;
    const height = Math.round(Math.log2(width));
    if (2 ** height !== width) {
      const [left, right] = childrenOf(subtree);
      return hashChildren(await this.hashOf(left), await this.hashOf(right));
    }
    const level = Math.floor(height / HEIGHT);
    const leavesATile = WIDTH ** (level + 1);
    const index = Math.floor(subtree.start / leavesATile);
    const key = `${level}/${index}`;
    let layers = this.held.get(key);
    if (!layers) {
      layers = layersOf(split((await this.load(level, index)) ?? Buffer.alloc(0)));
      this.held.set(key, layers);
    }
    const hash = layers[height % HEIGHT]?.[(subtree.start % leavesATile) / width];
    if (!hash) throw damaged();
    return hash;
  }
}

import { hashEntry } from '../../proof/entry.ts';
import { growTiles } from '../../proof/tiles.ts';
import { openEntries } from '../../store/proof/entries.ts';
import { ensureOrigin, TREE, tileLoader, writeTiles } from '../../store/proof/tree.ts';
import type { Follower } from '../follow.ts';

/** Adds a leaf for each entry of a project's log. An event's row already has its body's hash, so no body is read. */
export const tree: Follower = {
  name: TREE,
  bodies: false,
  entriesAStep: 1024,
  async takeIn(sql, projectId, rows) {
    const opened = await openEntries(sql, projectId, await ensureOrigin(sql, projectId), rows);
    const leaves = opened.map(({ entry }) => hashEntry(entry));
    await writeTiles(sql, projectId, await growTiles(tileLoader(sql, projectId), rows[0]?.position ?? 0, leaves));
  },
};

import { hashEntry } from '../../proof/entry.ts';
import type { Hash } from '../../proof/merkle.ts';
import { growTiles } from '../../proof/tiles.ts';
import { openEntries } from '../../store/proof/entries.ts';
import { ensureOrigin, TREE, tileLoader, writeTiles } from '../../store/proof/tree.ts';
import type { Follower } from '../follow.ts';
import { giveWay } from '../pace/give-way.ts';

/** Adds a leaf for each entry of a project's log. An event's row already has its body's hash, so no body is read. */
export const tree: Follower = {
  name: TREE,
  bodies: false,
  entriesAStep: 1024,
  async takeIn(sql, projectId, rows) {
    const opened = await openEntries(sql, projectId, await ensureOrigin(sql, projectId), rows);
    const leaves: Hash[] = [];
    for (const { entry } of opened) {
      leaves.push(hashEntry(entry));
      await giveWay();
    }
    await writeTiles(sql, projectId, await growTiles(tileLoader(sql, projectId), rows[0]?.position ?? 0, leaves));
  },
};

import { addToGroup } from '../../protocol/groups.ts';

/** For each key, the positions of the items that have it. */
export function positionsByKey<Key>(items: readonly Iterable<Key>[]): Map<Key, number[]> {
  const positions = new Map<Key, number[]>();
  for (const [position, keys] of items.entries()) {
    for (const key of keys) addToGroup(positions, key, position);
  }
  return positions;
}

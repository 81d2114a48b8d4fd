import type { Caller } from '../caller.ts';
import type { BulkRecorder } from '../record/recorder.ts';
import { SLICE } from '../record/slices.ts';
import { giveWay } from './give-way.ts';

/** Stores bulk input a slice at a time. `items` is read only once a slice has its turn, so a waiting request holds just its bytes. */
export async function inSlices<Item>(
  recorder: BulkRecorder,
  caller: Caller,
  { items, bytesOf }: { items: Iterable<Item>; bytesOf: (item: Item) => number },
  store: (slice: Item[]) => Promise<void>,
): Promise<void> {
  const iterator = items[Symbol.iterator]();
  let next: IteratorResult<Item> | undefined;
  do {
    await recorder.lane.run(caller.id, async () => {
      const slice: Item[] = [];
      next ??= iterator.next();
      for (let bytes = 0; !next.done && slice.length < SLICE.items && bytes < SLICE.bytes; next = iterator.next()) {
        slice.push(next.value);
        bytes += bytesOf(next.value);
        await giveWay();
      }
      await store(slice);
    });
  } while (!next?.done);
}

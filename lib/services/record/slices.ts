/** Bulk input is committed in slices, so that a large batch keeps no guard decision waiting for long. OpenTelemetry's batches are 512. */
export const SLICE = { items: 512, bytes: 2 * 1024 * 1024 };

/** No slice is empty. */
export function* slicesOf<Item>(items: Iterable<Item>, bytesOf: (item: Item) => number): Generator<Item[]> {
  let [slice, bytes]: [Item[], number] = [[], 0];
  for (const item of items) {
    bytes += bytesOf(item);
    if (slice.push(item) < SLICE.items && bytes < SLICE.bytes) continue;
    yield slice;
    [slice, bytes] = [[], 0];
  }
  if (slice.length > 0) yield slice;
}

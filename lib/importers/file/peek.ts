/** Reads the start of a stream, until `weigh` adds up to 1. `all` then gives the whole stream, that start included. */
export async function peek<Item>(
  stream: AsyncIterable<Item>,
  weigh: (item: Item) => number,
): Promise<{ head: Item[]; all: AsyncIterable<Item> }> {
  const iterator = stream[Symbol.asyncIterator]();
  const head: Item[] = [];
  for (let weight = 0; weight < 1; ) {
    const next = await iterator.next();
    if (next.done) break;
    head.push(next.value);
    weight += weigh(next.value);
  }
  async function* all(held: Item[]): AsyncGenerator<Item> {
    try {
      while (held.length > 0) yield held.pop() as Item;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { head, all: all(head.toReversed()) };
}

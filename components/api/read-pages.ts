import type { Page } from '@/lib/protocol/views.ts';

type PageReader<Item> = (cursor?: string) => Promise<Page<Item>>;

/** Each page of a list, from the one at `cursor`, or the first, to the last. */
export async function* pagesOf<Item>(read: PageReader<Item>, cursor?: string): AsyncGenerator<Page<Item>> {
  let next = cursor;
  do {
    const page = await read(next);
    yield page;
    next = page.next ?? undefined;
  } while (next);
}

export async function readAll<Item>(read: PageReader<Item>): Promise<Item[]> {
  const items: Item[] = [];
  for await (const page of pagesOf(read)) items.push(...page.items);
  return items;
}

import { useState } from 'react';
import { callApi } from '@/components/api/browser-api.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { type Action, useAction } from '@/components/api/use-api.ts';
import type { QueueItem } from '@/lib/protocol/queue.ts';
import { MOST_IN_BULK } from '@/lib/protocol/standing.ts';
import type { Page } from '@/lib/protocol/views.ts';
import { itemsPath } from './queue-state.ts';

export type Picks = {
  /** As they stood when they were picked, so that an action is refused on any that has been reviewed since. */
  items: QueueItem[];
  set: (items: QueueItem[]) => void;
  toggle: (item: QueueItem) => void;
  /** Picks all of a peer's requests, or unpicks them if any is picked. */
  togglePeer: Action<QueueItem>;
};

/** The requests that are picked for an action in bulk. */
export function usePicks(): Picks {
  const { slug } = useProject();
  const [items, setItems] = useState<QueueItem[]>([]);
  const add = (more: QueueItem[]): void =>
    setItems((known) =>
      [...new Map([...known, ...more].map((item) => [item.id, item])).values()].slice(0, MOST_IN_BULK),
    );

  const togglePeer = useAction(async ({ mode, peer }: QueueItem) => {
    const others = items.filter((item) => item.peer !== peer);
    if (others.length < items.length) setItems(others);
    else add((await callApi<Page<QueueItem>>(slug, itemsPath(mode, peer))).items);
  });

  function toggle(item: QueueItem): void {
    const others = items.filter(({ id }) => id !== item.id);
    if (others.length < items.length) setItems(others);
    else add([item]);
  }

  return { items, set: setItems, toggle, togglePeer };
}

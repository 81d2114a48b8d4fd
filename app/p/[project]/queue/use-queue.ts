import { useQueryStates } from 'nuqs';
import { useState } from 'react';
import { useApi } from '@/components/api/use-api.ts';
import type { Mode } from '@/lib/protocol/events.ts';
import type { QueueGroup, QueueItem } from '@/lib/protocol/queue.ts';
import type { Page } from '@/lib/protocol/views.ts';
import { groupsPath, itemsPath, queueState } from './queue-state.ts';

export type InitialGroups = { path: string; groups: Page<QueueGroup> };

type Selection = Pick<QueueItem, 'id' | 'peer'>;

export type Queue = {
  mode: Mode;
  cursor: string | null;
  groups?: Page<QueueGroup>;
  error?: Error;
  selected?: { id: string; peer: string | null };
  /** Whether the reviewer chose it. A phone shows the list until then. */
  isChosen: boolean;
  /** The requests of a group that are in view: all that are loaded for the selected peer, else the oldest. */
  rowsOf: (group: QueueGroup) => QueueItem[];
  select: (item: Selection | undefined) => void;
  /** The request in view that is `step` rows, or peers, from the selected one. */
  neighbour: (step: 1 | -1, by?: 'peer') => QueueItem | undefined;
  showList: () => void;
  turnTo: (page: { mode?: Mode; cursor: string | null }) => void;
};

export function useQueue(initial: InitialGroups): Queue {
  const [{ mode, cursor, peer, request }, setState] = useQueryStates(queueState);
  const path = groupsPath(mode, cursor);
  const { data: groups, error } = useApi<Page<QueueGroup>>(path, {
    fallbackData: path === initial.path ? initial.groups : undefined,
  });

  // The oldest is shown at first, and then stays: a change in the queue must not swap the request under a reviewer's hands.
  const [shownFirst, setShownFirst] = useState<Selection>();
  const oldest = groups?.items[0]?.oldest;
  if (!request && !shownFirst && oldest) setShownFirst(oldest);
  const selected = request ? { id: request, peer } : shownFirst;

  const open = groups?.items.find((group) => group.peer === selected?.peer && group.count > 1);
  const { data: items } = useApi<Page<QueueItem>>(open ? itemsPath(mode, open.peer) : null);
  const rowsOf = (group: QueueGroup): QueueItem[] => (group === open && items ? items.items : [group.oldest]);

  function neighbour(step: 1 | -1, by?: 'peer'): QueueItem | undefined {
    const rows = groups?.items.flatMap((group) => (by ? group.oldest : rowsOf(group))) ?? [];
    const here = rows.findIndex((row) => (by ? row.peer === selected?.peer : row.id === selected?.id));
    return here < 0 ? rows[0] : rows[here + step];
  }

  return {
    mode,
    cursor,
    groups,
    error,
    selected,
    isChosen: request !== null,
    rowsOf,
    neighbour,
    select(item) {
      setShownFirst(undefined);
      // Opening a request from the list is a step that a phone's back button should undo.
      const history = request ? 'replace' : 'push';
      void setState({ request: item?.id ?? null, peer: item?.peer ?? null }, { history });
    },
    showList() {
      if (request && peer) setShownFirst({ id: request, peer });
      void setState({ request: null, peer: null });
    },
    turnTo(page) {
      setShownFirst(undefined);
      void setState({ ...page, request: null, peer: null }, { history: 'push' });
    },
  };
}

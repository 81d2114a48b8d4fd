'use client';

import { clsx } from 'clsx';
import { ChevronLeft, Inbox, X } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { useHotkeys } from 'react-hotkeys-hook';
import { useMayReview } from '@/components/api/use-may-review.ts';
import { RequestView } from '@/components/review/request-view.tsx';
import { Pager } from '@/components/table/pager.tsx';
import { Button, IconButton } from '@/components/ui/button.tsx';
import { EmptyState } from '@/components/ui/empty-state.tsx';
import { KeyHints } from '@/components/ui/keys.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { Skeleton } from '@/components/ui/skeleton.tsx';
import { isTaken, useKey } from '@/components/ui/use-key.ts';
import { BulkPanel } from './bulk-panel.tsx';
import { QueueBar } from './queue-bar.tsx';
import { QueueList } from './queue-list.tsx';
import { type Picks, usePicks } from './use-picks.ts';
import { type InitialGroups, type Queue, useQueue } from './use-queue.ts';

const MOVING = [
  { keys: ['J', 'K'], does: 'request' },
  { keys: ['N', 'P'], does: 'peer' },
];
const ACTING = [
  { keys: ['X'], does: 'pick' },
  { keys: ['⇧X'], does: 'pick the peer' },
  { keys: ['A'], does: 'assign' },
  { keys: ['⇧A'], does: 'take over' },
  { keys: ['C'], does: 'comment' },
  { keys: ['Ctrl', '↵'], does: 'send' },
  { keys: ['Esc'], does: 'leave a field, or pick none' },
];

const EMPTY = {
  guarded: 'Closed and escalated requests appear here as they happen, and so do claims that no verifier has taken.',
  observed: 'Requests of observed and imported tasks appear here if the guard would have closed them.',
};

function useQueueKeys({ groups, selected, rowsOf, neighbour, select }: Queue, picks: Picks): void {
  const move = (step: 1 | -1, by?: 'peer'): void => {
    const target = neighbour(step, by);
    if (target) select(target);
  };
  const current = groups?.items.flatMap(rowsOf).find(({ id }) => id === selected?.id);
  const mayReview = useMayReview();
  useKey('j,k', ({ code }) => move(code === 'KeyJ' ? 1 : -1));
  useKey('n,p', ({ code }) => move(code === 'KeyN' ? 1 : -1, 'peer'));
  useKey('x', () => current && picks.toggle(current), mayReview);
  useKey('shift+x', () => current && picks.togglePeer.run(current), mayReview);
  useHotkeys('escape', (event) => (isTaken(event) ? (event.target as HTMLElement).blur() : picks.set([])), {
    enableOnFormTags: true,
  });
}

export function QueueScreen({ initial }: { initial: InitialGroups }): ReactNode {
  const queue = useQueue(initial);
  const picks = usePicks();
  const mayReview = useMayReview();
  const [result, setResult] = useState<ReactNode>();
  const { mode, cursor, groups, selected, isChosen } = queue;
  useQueueKeys(queue, picks);

  // Noted while the request is still listed: by the time its review is answered, the live list may have dropped it.
  const next = useRef<Queue['selected'] & { peer: string }>(undefined);
  const isListed = groups?.items.flatMap(queue.rowsOf).some(({ id }) => id === selected?.id);
  if (isListed) next.current = queue.neighbour(1) ?? queue.neighbour(-1);

  const isBulk = picks.items.length > 0;
  const isEmpty = groups?.items.length === 0 && !groups.next && !cursor;
  const error = queue.error ?? picks.togglePeer.error;
  return (
    <>
      <QueueBar
        mode={mode}
        onMode={(chosen) => {
          picks.set([]);
          queue.turnTo({ mode: chosen, cursor: null });
        }}
      />
      {(result || error) && (
        <div className="flex items-start gap-1 border-b py-2 pr-2 pl-4">
          <div className="min-w-0 flex-1">{error ? <Notice tone="bad">{error.message}</Notice> : result}</div>
          {!error && (
            <IconButton label="Dismiss" className="mt-1" onClick={() => setResult(undefined)}>
              <X />
            </IconButton>
          )}
        </div>
      )}
      {isEmpty && !selected && !isBulk ? (
        <EmptyState
          icon={Inbox}
          title={mode === 'guarded' ? 'Nothing waits for a reviewer' : 'Nothing to look back at'}
        >
          {EMPTY[mode]}
        </EmptyState>
      ) : (
        <div className="flex min-h-0 flex-1 max-lg:flex-col">
          <div
            className={clsx(
              'flex min-h-0 flex-col lg:w-72 lg:shrink-0 lg:border-r 2xl:w-80',
              isBulk
                ? 'max-lg:max-h-[40%] max-lg:shrink-0 max-lg:border-b'
                : isChosen
                  ? 'max-lg:hidden'
                  : 'max-lg:flex-1',
            )}
          >
            <div className="relative min-h-0 flex-1 overflow-y-auto">
              {groups ? <QueueList queue={queue} picks={picks} /> : <Skeleton />}
              {isEmpty && <p className="p-4 text-faint">Nothing else waits.</p>}
            </div>
            {(cursor || groups?.next) && (
              <Pager
                summary=""
                cursor={cursor}
                next={groups?.next ?? null}
                onPage={(page) => queue.turnTo({ cursor: page })}
              />
            )}
          </div>
          <div
            key={isBulk ? 'bulk' : selected?.id}
            className={clsx('relative min-h-0 min-w-0 flex-1 overflow-y-auto', !isBulk && !isChosen && 'max-lg:hidden')}
          >
            {isBulk && (
              <BulkPanel
                picks={picks}
                onResults={(results, reviewed) => {
                  setResult(results);
                  if (selected && reviewed.includes(selected.id)) queue.select(undefined);
                }}
              />
            )}
            {!isBulk && selected && (
              <>
                <Button look="quiet" className="mt-2 ml-2 lg:hidden" onClick={queue.showList}>
                  <ChevronLeft /> Queue
                </Button>
                <RequestView
                  id={selected.id}
                  heading="h2"
                  onDone={(done) => {
                    setResult(<Notice tone="good">{done}</Notice>);
                    queue.select(next.current?.id === selected.id ? undefined : next.current);
                  }}
                />
              </>
            )}
          </div>
        </div>
      )}
      <p className="flex flex-wrap gap-x-4 gap-y-1 border-t px-4 py-1.5 text-faint text-xs max-lg:hidden">
        <KeyHints hints={mayReview ? [...MOVING, ...ACTING] : MOVING} />
      </p>
    </>
  );
}
